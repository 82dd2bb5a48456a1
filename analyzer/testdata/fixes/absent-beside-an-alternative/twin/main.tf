variable "create" {
  type    = bool
  default = true
}

resource "terraform_data" "key" {
  count = var.create ? 1 : 0
}

variable "key" {
  type    = string
  default = null
}

resource "terraform_data" "disk" {
  input = coalesce(var.key, terraform_data.key[0].id)
}

output "keys" {
  value = concat([terraform_data.key[0].id], ["alias/default"])
}

output "guarded" {
  value = var.key != null ? ["alias/default", terraform_data.key[0].id, "alias/old"] : []
}
