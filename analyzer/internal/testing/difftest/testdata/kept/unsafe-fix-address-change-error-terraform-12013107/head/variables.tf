variable "domain" {
  type    = string
  default = "example"
}

variable "public" {
  type    = bool
  default = false
}

variable "public_2" {
  type    = bool
  default = true
}

variable "capacity" {
  type = number

  validation {
    condition     = var.capacity >= 0 && var.capacity <= 5
    error_message = "The value is not allowed."
  }
}
