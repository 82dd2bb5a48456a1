locals {
  zones = ["a", "b"]
}

resource "terraform_data" "subnet" {
  for_each = toset(local.zones)

  triggers_replace = each.key
}

resource "terraform_data" "route" {
  for_each = toset(local.zones)

  input = { subnet = terraform_data.subnet["a"].id, zone = each.key }
}

moved {
  from = terraform_data.subnet[0]
  to   = terraform_data.subnet["a"]
}

moved {
  from = terraform_data.subnet[1]
  to   = terraform_data.subnet["b"]
}
