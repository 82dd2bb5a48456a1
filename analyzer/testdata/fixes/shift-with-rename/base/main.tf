variable "names" {
  type    = list(string)
  default = ["ann", "bob"]
}

resource "terraform_data" "user" {
  for_each = { for i, name in var.names : "${i}-${name}" => name }

  triggers_replace = each.value
}

resource "terraform_data" "key" {
  for_each = { for i, name in var.names : "${i}-${name}" => name }

  triggers_replace = [each.value, terraform_data.user[each.key].id]
}
