terraform {
  backend "local" {}
}

module "team" {
  source = "../modules/team"

  names = ["cy", "ann"]
}

moved {
  from = module.team.terraform_data.user[0]
  to   = module.team.terraform_data.user["ann"]
}
