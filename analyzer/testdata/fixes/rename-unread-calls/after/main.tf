module "bucket" {
  source   = "acme/bucket/aws"
  for_each = toset(["assets", "logs"])
  name     = "acme-${each.key}"
}

moved {
  from = module.assets
  to   = module.bucket["assets"]
}

moved {
  from = module.logs
  to   = module.bucket["logs"]
}
