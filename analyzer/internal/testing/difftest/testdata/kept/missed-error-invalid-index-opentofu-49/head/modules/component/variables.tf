variable "create" {
  type = bool
}

variable "link" {
  type = any
}
