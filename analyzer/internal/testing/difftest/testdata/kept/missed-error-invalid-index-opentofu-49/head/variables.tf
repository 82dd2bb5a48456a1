variable "capacity" {
  type    = number
  default = 1

  validation {
    condition     = var.capacity >= 0 && var.capacity <= 5
    error_message = "The value is not allowed."
  }
}
