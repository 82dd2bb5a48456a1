data "terraform_remote_state" "network" {
  backend = "local"
}

locals {
  zones = ["b", "c"]
}

resource "terraform_data" "subnet" {
  for_each = toset(local.zones)

  input = each.value
}

moved {
  from = terraform_data.subnet[1]
  to   = terraform_data.subnet["b"]
}

moved {
  from = terraform_data.subnet[2]
  to   = terraform_data.subnet["c"]
}

module "routes" {
  source   = "./routes"
  for_each = data.terraform_remote_state.network.outputs.peers

  subnet_ids = ["subnet-1"]
}
