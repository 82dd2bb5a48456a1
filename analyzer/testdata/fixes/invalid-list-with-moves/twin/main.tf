variable "names" {
  type    = list(string)
  default = ["ann", "bob"]
}

resource "terraform_data" "user" {
  for_each = sensitive(var.names)

  triggers_replace = each.value
}

resource "terraform_data" "twice" {
  for_each = { for name in var.names : "all" => name }
}
