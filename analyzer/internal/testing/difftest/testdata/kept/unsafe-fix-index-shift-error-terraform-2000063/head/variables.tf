variable "tier" {
  type = string

  validation {
    condition     = contains(["dedicated", "shared", "off"], var.tier)
    error_message = "The value is not allowed."
  }
}
