variable "zones" {
  type = list(string)
}

variable "monitored" {
  type    = bool
  default = false
}
