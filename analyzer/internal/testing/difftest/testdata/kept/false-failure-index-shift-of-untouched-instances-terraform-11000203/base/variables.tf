variable "zones" {
  type = list(string)
}

variable "replicas_2" {
  type    = number
  default = 3

  validation {
    condition     = var.replicas_2 >= 0
    error_message = "The value is not allowed."
  }
}
