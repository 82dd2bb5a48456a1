locals {
  zones = ["b", "c"]
}

resource "terraform_data" "subnet" {
  count = length(local.zones)

  input = local.zones[count.index]
}

resource "terraform_data" "balancer" {
  triggers_replace = terraform_data.subnet[*].id
}
