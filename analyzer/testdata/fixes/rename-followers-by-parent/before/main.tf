locals {
  zones = ["a", "b"]
}

resource "terraform_data" "subnet" {
  for_each = toset(local.zones)

  triggers_replace = each.key
}

resource "terraform_data" "route" {
  for_each = toset(local.zones)

  input = { subnet = terraform_data.subnet[each.key].id, zone = each.key }
}
