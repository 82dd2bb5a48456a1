module "cache" {
  source = "./modules/cache"
  count  = local.needed ? 1 : 0

}
