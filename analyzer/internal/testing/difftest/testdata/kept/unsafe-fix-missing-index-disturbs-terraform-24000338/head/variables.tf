variable "tier" {
  type = string

  validation {
    condition     = contains(["dedicated", "shared", "off"], var.tier)
    error_message = "The value is not allowed."
  }
}

variable "features" {
  type    = object({ enabled = optional(bool, true), target = optional(string) })
  default = { target = "audit" }
}

variable "tenants" {
  type = list(object({
    name   = string
    size   = optional(number, 1)
    public = optional(bool, false)
  }))
}

variable "public" {
  type    = bool
  default = false
}
