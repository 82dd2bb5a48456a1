variable "prefix" {
  type = string
}

variable "managed" {
  type = bool
}

variable "targets" {
  type = list(string)
}

variable "managed_2" {
  type = bool
}

variable "on_2" {
  type = bool
}
