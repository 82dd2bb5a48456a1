variable "tier" {
  type    = string
  default = "dedicated"

  validation {
    condition     = contains(["dedicated", "shared", "off"], var.tier)
    error_message = "The value is not allowed."
  }
}

variable "services" {
  type = list(string)
  default = [
    "edge",
    "cron",
    "mail",
  ]
}
