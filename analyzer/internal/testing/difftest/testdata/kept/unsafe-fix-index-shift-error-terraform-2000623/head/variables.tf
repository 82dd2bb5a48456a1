variable "tier" {
  type    = string
  default = "shared"

  validation {
    condition     = contains(["dedicated", "shared", "off"], var.tier)
    error_message = "The value is not allowed."
  }
}

variable "with_backup" {
  type    = bool
  default = true
}
