terraform {
  backend "local" {}
}

variable "names" {
  type = list(string)
}

module "team" {
  source = "../modules/team"

  names = var.names
}
