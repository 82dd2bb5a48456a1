variable "tenants" {
  type = list(string)
}

variable "services" {
  type    = set(string)
  default = ["billing", "jobs", "web", "node10"]
}

variable "domain" {
  type    = string
  default = "example"
}
