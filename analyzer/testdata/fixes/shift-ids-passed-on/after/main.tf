locals {
  zones = ["a", "b", "c"]
}

resource "terraform_data" "subnet" {
  for_each = toset(local.zones)

  triggers_replace = each.value
}

moved {
  from = terraform_data.subnet[0]
  to   = terraform_data.subnet["b"]
}

moved {
  from = terraform_data.subnet[1]
  to   = terraform_data.subnet["c"]
}

module "routes" {
  source     = "./routes"
  subnet_ids = { for key, item in terraform_data.subnet : key => item.id }
}
