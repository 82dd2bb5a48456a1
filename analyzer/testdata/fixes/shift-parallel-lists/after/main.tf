locals {
  zones = ["c", "a", "b"]
  cidrs = ["10.3.0.0/16", "10.1.0.0/16", "10.2.0.0/16"]
}

resource "terraform_data" "subnet" {
  for_each = toset(local.zones)

  triggers_replace = [each.value, local.cidrs[index(local.zones, each.key)]]
}

moved {
  from = terraform_data.subnet[0]
  to   = terraform_data.subnet["a"]
}

moved {
  from = terraform_data.subnet[1]
  to   = terraform_data.subnet["b"]
}
