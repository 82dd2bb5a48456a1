variable "names" {
  type    = list(string)
  default = ["cy", "ann", "bob", "bob"]
}

resource "terraform_data" "account" {
  for_each = { for i, name in var.names : "${i}-${name}" => name }

  triggers_replace = each.value
  input            = each.key
}

resource "terraform_data" "key" {
  for_each = { for i, name in var.names : "${i}-${name}" => name }

  triggers_replace = [each.value, terraform_data.account[each.key].id]
}
