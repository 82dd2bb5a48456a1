variable "names" {
  type      = list(string)
  default   = ["ann", "bob"]
  sensitive = true
}

resource "terraform_data" "user" {
  for_each = var.names

  input = each.value
}
