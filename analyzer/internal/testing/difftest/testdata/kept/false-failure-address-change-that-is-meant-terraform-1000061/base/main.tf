locals {
  tenants = jsondecode(file("${path.module}/tenants.json"))
  wanted  = toset(local.tenants)
}

module "unit" {
  source = "./modules/unit"
  items  = local.wanted
}

resource "terraform_data" "alarm" {
  count = length(reverse(var.tenants_2))

  input = {
    name = "alarm-${reverse(var.tenants_2)[count.index]}"
    size = cidrsubnet("10.0.0.0/16", 8, count.index)
  }
}
