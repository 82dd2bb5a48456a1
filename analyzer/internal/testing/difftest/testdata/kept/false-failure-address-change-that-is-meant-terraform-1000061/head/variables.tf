variable "tenants_2" {
  type = list(string)
  default = [
    "web",
    "node10",
    "eu-west",
    "mail",
  ]
}
