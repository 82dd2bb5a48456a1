locals {
  zones = ["b", "c"]
}

resource "terraform_data" "subnet" {
  for_each = toset(local.zones)

  input = each.value
}

moved {
  from = terraform_data.subnet[1]
  to   = terraform_data.subnet["b"]
}

resource "terraform_data" "balancer" {
  input = [for zone in local.zones : terraform_data.subnet[zone].id]
}
