resource "terraform_data" "role" {
  count = length(var.items)

  triggers_replace = {
    name = "role-${var.items[count.index]}"
    size = cidrsubnet("10.0.0.0/16", 8, count.index)
  }
}
