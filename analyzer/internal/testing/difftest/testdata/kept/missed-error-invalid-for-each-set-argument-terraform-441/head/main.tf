locals {
  zones       = jsondecode(file("${path.module}/zones.json"))
  wanted      = [for k, r in local.zones : merge(r, { name = k })]
  switched_on = !var.create
  step        = ["p-known", "b"]
}

resource "terraform_data" "volume" {
  triggers_replace = {
    name = "volume"
    link = local.switched_on ? terraform_data.gateway[0].id : null
  }
}

resource "terraform_data" "volume_3" {
  input = {
    name = "volume_3"
    link = terraform_data.role.id
  }
}

resource "terraform_data" "role_2" {
  for_each = toset(range(min(2, length(join("-", local.step)))))

  triggers_replace = ["role_2"]
  input = {
    name = "role_2"
  }
}
