variable "logs" {
  type    = bool
  default = true
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

output "url" {
  value = length(terraform_data.sink) > 0 ? "https://${terraform_data.sink[0].id}/logs" : null
}
