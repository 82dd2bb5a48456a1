variable "prefix" {
  type = string
}

variable "copies_3" {
  type = number
}
