variable "teams" {
  type = list(string)
}

variable "tier" {
  type    = string
  default = "dedicated"

  validation {
    condition     = contains(["dedicated", "shared", "off"], var.tier)
    error_message = "The value is not allowed."
  }
}

variable "monitored" {
  type    = bool
  default = false
}
