variable "create" {
  type    = bool
  default = true
}

resource "terraform_data" "key" {
  count = var.create ? 1 : 0
}

output "key" {
  value = coalesce(one(terraform_data.key[*].id), "alias/default")
}
