module "unit" {
  source = "./modules/unit"
  items  = var.teams
}
