resource "terraform_data" "user" {
  for_each = { for i, n in tolist(var.sites[*].name) : i => n }

  triggers_replace = ["user-${each.value}"]
  input = {
    name = "user-${each.value}"
  }
}
