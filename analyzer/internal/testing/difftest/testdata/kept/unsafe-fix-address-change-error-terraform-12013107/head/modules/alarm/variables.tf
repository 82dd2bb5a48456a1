variable "prefix" {
  type = string
}

variable "managed" {
  type = bool
}

variable "on" {
  type = bool
}
