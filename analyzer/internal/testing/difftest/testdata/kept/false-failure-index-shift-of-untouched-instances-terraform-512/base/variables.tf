variable "zones" {
  type = list(string)
  default = [
    "api",
    "search",
  ]
}
