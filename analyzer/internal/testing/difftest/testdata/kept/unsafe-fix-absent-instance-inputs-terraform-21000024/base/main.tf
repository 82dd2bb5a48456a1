resource "terraform_data" "subnet" {
  count = (upper(var.tier) != "SHARED") ? 1 : 0

  input = {
    name = "subnet"
    link = join(",", module.unit.this[*].id)
  }
}
