locals {
  apps = [
    { name = "new", size = 1 },
    { name = "new", size = 1 },
    { name = "api", size = 2 },
  ]
}

module "app" {
  source = "./app"

  count = length(local.apps)
  name  = local.apps[count.index].name
  size  = local.apps[count.index].size
}

output "apps" {
  value = module.app[*].id
}
