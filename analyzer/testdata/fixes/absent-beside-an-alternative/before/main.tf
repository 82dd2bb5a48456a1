variable "create" {
  type    = bool
  default = true
}

resource "terraform_data" "key" {
  count = var.create ? 1 : 0
}

output "key" {
  value = coalesce(terraform_data.key[0].id, "alias/default")
}
