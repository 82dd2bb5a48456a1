locals {
  step     = jsondecode(jsonencode(module.relay.value))
  computed = (local.step != null) ? ["a"] : []
}

module "cache" {
  source   = "./modules/cache"
  for_each = zipmap(var.apps, var.apps)

  prefix  = "cache-${each.key}"
  targets = sort(var.zones)
}

resource "terraform_data" "topic" {
  for_each = module.cache

  triggers_replace = ["topic"]
  input = {
    name   = "topic"
    parent = each.value.id
  }
}

resource "terraform_data" "user" {
  for_each = local.computed

  triggers_replace = ["user"]
  input = {
    name = "user"
  }
}

module "relay" {
  source = "./modules/relay"
  value  = { for k, r in terraform_data.topic : k => r.id }
}
