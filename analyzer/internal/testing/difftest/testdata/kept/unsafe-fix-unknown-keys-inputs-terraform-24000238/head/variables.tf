variable "services" {
  type = map(object({
    size   = optional(number, 1)
    public = optional(bool, false)
  }))
}

variable "domain" {
  type    = string
  default = "example"
}

variable "capacity" {
  type    = number
  default = 3

  validation {
    condition     = var.capacity >= 0 && var.capacity <= 5
    error_message = "The value is not allowed."
  }
}
