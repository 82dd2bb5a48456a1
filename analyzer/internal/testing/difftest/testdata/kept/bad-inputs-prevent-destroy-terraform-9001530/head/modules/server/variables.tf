variable "prefix" {
  type = string
}

variable "managed" {
  type = bool
}
