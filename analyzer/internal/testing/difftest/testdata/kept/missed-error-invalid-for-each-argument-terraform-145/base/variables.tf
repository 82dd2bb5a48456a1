variable "apps" {
  type = list(string)

  validation {
    condition     = length(var.apps) > 0
    error_message = "The value is not allowed."
  }
}

variable "zones" {
  type = list(string)
}
