locals {
  zones       = jsondecode(file("${path.module}/zones.json"))
  wanted      = [for k, r in local.zones : merge(r, { name = k })]
  switched_on = !var.create
}

resource "terraform_data" "volume" {
  triggers_replace = {
    name = "volume"
    link = local.switched_on ? terraform_data.gateway[0].id : null
  }
}
