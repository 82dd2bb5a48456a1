variable "prefix" {
  type = string
}

variable "copies_2" {
  type = number
}
