variable "prefix" {
  type = string
}

variable "on" {
  type = bool
}

variable "managed_3" {
  type = bool
}
