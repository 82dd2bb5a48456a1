locals {
  apps = yamldecode(file("${path.module}/apps.yaml"))
  tenants = [
    { name = "cron", size = 1, public = true },
    { name = "node10", size = 1, public = true },
    { name = "api", size = 1, public = false },
  ]
  active = toset(tolist(local.tenants[*].name))
}

resource "terraform_data" "server" {
  for_each = { for n in local.apps : "app/${n}" => n }

  input = "server-${each.value}"
}

# The gateway is shared by the whole team.
resource "terraform_data" "gateway" {
  for_each = (upper(var.tier) != "SHARED") ? { for n in [for n in local.active : n] : "app/${n}" => n } : {}

  triggers_replace = ["gateway-${each.value}"]
  input = {
    name = "gateway-${each.value}"
    link = values(terraform_data.server)[*].id
  }
}

# The subnet is shared by the whole team.
resource "terraform_data" "subnet" {
  triggers_replace = ["subnet"]
  input = {
    name = "subnet"
    link = try(terraform_data.server["api"].id, null)
  }
}

variable "peers_c" {
  type    = number
  default = 1
}

resource "terraform_data" "peer_c" {
  count = var.peers_c

  input = { name = "peer_c-${count.index}", zone = "zone-${count.index}" }
}

resource "terraform_data" "route_c" {
  for_each = { for p in terraform_data.peer_c : p.input.zone => p.id }

  input = { name = "route_c-${each.key}" }
}
