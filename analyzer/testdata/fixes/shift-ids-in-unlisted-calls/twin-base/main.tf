data "terraform_remote_state" "network" {
  backend = "local"
}

locals {
  zones = ["a", "b", "c"]
}

resource "terraform_data" "subnet" {
  count = length(local.zones)

  input = local.zones[count.index]
}

module "routes" {
  source   = "./routes"
  for_each = data.terraform_remote_state.network.outputs.peers

  subnet_ids = terraform_data.subnet[*].id
}
