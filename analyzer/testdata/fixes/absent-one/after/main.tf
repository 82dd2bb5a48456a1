variable "logs" {
  type    = bool
  default = true
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

output "sink" {
  value = one(terraform_data.sink[*].id) # read by the audit stack
}
