variable "names" {
  type    = list(string)
  default = ["ann", "bob"]
}

resource "terraform_data" "user" {
  for_each = var.names

  triggers_replace = each.value
}
