variable "sites" {
  type = list(object({
    name   = string
    size   = optional(number, 1)
    public = optional(bool, false)
  }))

  validation {
    condition     = length(var.sites) > 0
    error_message = "The value is not allowed."
  }
}
