locals {
  zones = ["a", "b"]
}

resource "terraform_data" "subnet" {
  for_each = toset(local.zones)

  triggers_replace = each.key
}

moved {
  from = terraform_data.subnet[0]
  to   = terraform_data.subnet["a"]
}

moved {
  from = terraform_data.subnet[1]
  to   = terraform_data.subnet["b"]
}

resource "terraform_data" "route" {
  for_each = toset(local.zones)

  input = { subnet = terraform_data.subnet[each.key].id, zone = each.key }
}

moved {
  from = terraform_data.route[0]
  to   = terraform_data.route["a"]
}

moved {
  from = terraform_data.route[1]
  to   = terraform_data.route["b"]
}
