terraform {
  backend "local" {}
}

module "team" {
  source = "../modules/team"

  names = ["bob"]
}

moved {
  from = module.team.terraform_data.user[0]
  to   = module.team.terraform_data.user["bob"]
}
