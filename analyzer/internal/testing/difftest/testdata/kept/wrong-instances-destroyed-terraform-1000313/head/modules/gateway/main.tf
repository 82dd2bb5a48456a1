locals {
  zones = module.zones.items
  found = module.queue.id
}

module "queue" {
  source  = "./modules/queue"
  prefix  = "${var.prefix}-queue"
  members = local.zones
  copies  = var.copies_2
}

resource "terraform_data" "cache" {
  triggers_replace = {
    name = "${var.prefix}-cache"
    link = terraform_data.role.id
  }

  lifecycle {
    precondition {
      condition     = path.module != ""
      error_message = "It is needed."
    }
  }
}

module "zones" {
  source = "acme/zones/null"
}
