variable "tenants" {
  type = list(object({
    name   = string
    size   = optional(number, 1)
    public = optional(bool, false)
  }))
  default = [
    { name = "edge", size = 2, public = true },
    { name = "jobs", size = 3, public = true },
    { name = "mail", size = 3, public = true },
    { name = "auth", size = 1 },
  ]
}

variable "teams" {
  type    = list(string)
  default = ["jobs", "auth"]
}

variable "create" {
  type    = bool
  default = false
}
