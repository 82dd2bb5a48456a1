variable "domain" {
  type    = string
  default = "example"
}

variable "public" {
  type    = bool
  default = false
}

variable "public_2" {
  type    = bool
  default = true
}
