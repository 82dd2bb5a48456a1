locals {
  selected = distinct(var.tenants)
  resolved = (var.domain != null) ? module.server[1].id : null
}

resource "terraform_data" "volume" {
  for_each = { for n in local.selected : "app/${n}" => n }

  input = "volume-${each.value}"
}

# The server is shared by the whole team.
module "server" {
  source = "./modules/server"
  count  = length(var.services)

  prefix  = "server-${tolist(var.services)[count.index]}"
  managed = (terraform.workspace != "staging")
}

module "topic_2" {
  source  = "./modules/topic_2"
  prefix  = "topic_2"
  members = var.services
}
