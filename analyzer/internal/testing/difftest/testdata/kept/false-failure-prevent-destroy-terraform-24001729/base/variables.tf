variable "sites" {
  type = list(string)
}

variable "enabled" {
  type    = bool
  default = true
}
