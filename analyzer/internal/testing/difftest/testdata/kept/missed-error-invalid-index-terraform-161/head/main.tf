module "volume_2" {
  source = "./modules/volume_2"
  count  = var.create ? 1 : 0

  prefix = "volume_2"
}
