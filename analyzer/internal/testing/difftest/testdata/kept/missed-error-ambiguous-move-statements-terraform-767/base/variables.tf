variable "features" {
  type    = object({ enabled = optional(bool, true), target = optional(string) })
  default = { enabled = false }
}

variable "key_id" {
  type    = string
  default = "example"
}
