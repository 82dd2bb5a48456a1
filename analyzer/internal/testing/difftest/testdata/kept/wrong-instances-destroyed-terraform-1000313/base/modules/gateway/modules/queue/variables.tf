variable "prefix" {
  type = string
}

variable "members" {
  type = list(object({
    name   = string
    size   = optional(number, 1)
    public = optional(bool, false)
  }))
}

variable "copies" {
  type = number
}
