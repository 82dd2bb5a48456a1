variable "logs" {
  type    = bool
  default = true
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

output "sink" {
  value = try(terraform_data.sink.id, "none")
}
