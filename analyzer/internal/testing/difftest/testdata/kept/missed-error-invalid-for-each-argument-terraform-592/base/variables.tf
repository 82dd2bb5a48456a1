variable "zones_2" {
  type = list(object({
    name   = string
    size   = optional(number, 1)
    public = optional(bool, false)
  }))
  default = [
    { name = "cron", size = 2, public = true },
    { name = "db", size = 1, public = true },
    { name = "jobs", size = 2 },
    { name = "api", size = 3, public = true },
  ]
}
