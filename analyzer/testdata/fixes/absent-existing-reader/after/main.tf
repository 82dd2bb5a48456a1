variable "logs" {
  type    = bool
  default = false
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

output "sink" {
  value = one(terraform_data.sink[*].id)
}

resource "terraform_data" "app" {
  input = "app"
}
