variable "tenants" {
  type = list(object({
    name   = string
    size   = optional(number, 1)
    public = optional(bool, false)
  }))
}
