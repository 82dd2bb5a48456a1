variable "prefix" {
  type = string
}

variable "members" {
  type = set(string)
}
