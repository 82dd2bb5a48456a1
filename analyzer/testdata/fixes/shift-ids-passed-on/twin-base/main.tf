locals {
  zones = ["b", "c"]
}

resource "terraform_data" "subnet" {
  count = length(local.zones)

  triggers_replace = [local.zones[count.index], count.index]
}

module "routes" {
  source     = "./routes"
  subnet_ids = terraform_data.subnet[*].id
}
