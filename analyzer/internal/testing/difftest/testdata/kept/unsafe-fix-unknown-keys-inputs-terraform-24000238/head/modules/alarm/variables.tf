variable "prefix" {
  type = string
}

variable "given" {
  type = any
}
