locals {
  needed = ((var.tier != "off") && var.monitored)
}

resource "terraform_data" "subnet" {
  count = (upper(var.tier) != "SHARED") ? 1 : 0

  input = {
    name = "subnet"
    link = join(",", module.unit.this[*].id)
  }
}

resource "terraform_data" "user" {
  count = local.needed ? 1 : 0

  input = {
    name   = "user"
    parent = terraform_data.subnet[count.index].id
  }
}
