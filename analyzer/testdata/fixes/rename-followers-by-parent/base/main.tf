locals {
  zones = ["a", "b"]
}

resource "terraform_data" "subnet" {
  count = length(local.zones)

  triggers_replace = local.zones[count.index]
}

resource "terraform_data" "route" {
  count = length(terraform_data.subnet)

  input = { subnet = terraform_data.subnet[count.index].id }
}
