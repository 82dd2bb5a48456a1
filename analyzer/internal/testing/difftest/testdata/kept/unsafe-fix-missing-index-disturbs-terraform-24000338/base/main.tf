locals {
  sites = [
    "mail",
    "auth",
    "zürich",
    "db",
  ]
  zones = [
    "search",
    "cron",
  ]
  unused_2 = lookup(terraform_data.cache, "MAIL").id
}

resource "terraform_data" "topic" {
  for_each = { for n in local.sites : n => n }

  input = {
    name = "topic-${each.value}"
  }
}

module "queue" {
  source = "./modules/queue"
  count  = length(local.zones)

  prefix    = "queue-${local.zones[count.index]}"
  managed   = contains(["dedicated", "shared"], var.tier)
  targets   = local.sites
  managed_2 = contains(["dedicated", "shared"], var.tier)
  on_2      = var.features.enabled
}

resource "terraform_data" "cache" {
  for_each = { for r in var.tenants : upper(r.name) => r }

  triggers_replace = ["cache-${each.value.name}"]
  input = {
    name = "cache-${each.value.name}"
    size = each.value.size
  }

  lifecycle {
    prevent_destroy = true
  }
}
