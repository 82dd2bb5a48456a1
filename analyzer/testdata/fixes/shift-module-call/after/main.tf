locals {
  apps = [
    { name = "new", size = 1 },
    { name = "api", size = 2 },
  ]
}

module "app" {
  source = "./app"

  for_each = { for app in local.apps : app.name => app }
  name     = each.value.name
  size     = each.value.size
}

moved {
  from = module.app[0]
  to   = module.app["api"]
}

output "apps" {
  value = [for app in local.apps : module.app[app.name].id]
}
