locals {
  teams = [
    { name = "eu-west", size = 3, public = false },
    { name = "api", size = 2, public = true },
  ]
}

resource "terraform_data" "bucket" {
  for_each = { for r in local.teams : r.name => r }

  input = {
    name = "bucket-${each.key}"
    size = each.value.size
  }
}

module "gateway" {
  source   = "./modules/gateway"
  prefix   = "gateway"
  copies_2 = var.replicas
}

resource "terraform_data" "subnet" {
  triggers_replace = {
    name = "subnet"
    link = "id:${module.gateway.id}"
  }
}
