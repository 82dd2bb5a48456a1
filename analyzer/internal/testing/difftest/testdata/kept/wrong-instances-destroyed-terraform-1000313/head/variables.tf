variable "replicas" {
  type = number
}

variable "capacity" {
  type    = number
  default = 3

  validation {
    condition     = var.capacity >= 0 && var.capacity <= 5
    error_message = "The value is not allowed."
  }
}
