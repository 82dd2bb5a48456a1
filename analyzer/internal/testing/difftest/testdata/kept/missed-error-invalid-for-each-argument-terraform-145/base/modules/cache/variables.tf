variable "prefix" {
  type = string
}

variable "targets" {
  type = list(string)
}
