variable "zones" {
  type = list(string)
  default = [
    "mail",
    "api",
    "search",
  ]
}
