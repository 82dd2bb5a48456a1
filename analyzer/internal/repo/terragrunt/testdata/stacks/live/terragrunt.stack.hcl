locals {
  zones = toset(["b", "a"])
}

unit "queue" {
  source = "../catalog/units/queue"
  path   = "queues/mail"
}

unit "beside" {
  source                  = "${get_repo_root()}/catalog/units/app"
  path                    = "beside"
  no_dot_terragrunt_stack = true
  values                  = { name = "beside", zones = local.zones }
}

stack "shop" {
  source = "../catalog/stacks/service"
  path   = "shop"
  values = { name = "shop", sizes = { web = 2 } }
}
