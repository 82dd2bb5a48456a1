locals {
  zones = ["b", "c"]
}

resource "terraform_data" "subnet" {
  count = length(local.zones)

  input = local.zones[count.index]
}

resource "terraform_data" "balancer" {
  input = terraform_data.subnet[*].id
}
