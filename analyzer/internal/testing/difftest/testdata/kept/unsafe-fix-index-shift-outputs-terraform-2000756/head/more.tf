resource "terraform_data" "volume" {
  for_each = { for i, r in var.tenants : tostring(i) => r }

  input = {
    name = "volume-${each.value.name}"
    size = each.value.size
  }
}
