variable "services" {
  type    = list(string)
  default = ["jobs", "zürich", "cron"]
}
