terraform {
  backend "local" {}
}

module "team" {
  source = "../modules/team"

  names = ["bob"]
}
