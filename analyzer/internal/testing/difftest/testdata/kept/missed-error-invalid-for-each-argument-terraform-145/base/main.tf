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
