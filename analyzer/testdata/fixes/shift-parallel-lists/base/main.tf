locals {
  zones = ["a", "b"]
  cidrs = ["10.1.0.0/16", "10.2.0.0/16"]
}

resource "terraform_data" "subnet" {
  count = length(local.zones)

  triggers_replace = [local.zones[count.index], local.cidrs[count.index]]
}
