variable "login_b" {
  type      = string
  default   = "Root"
  sensitive = false
}

resource "terraform_data" "account_b" {
  input = { name = "account_b" }
}

locals {
  owner_b = ((var.public == true) ? true : var.public) ? "app" : lower(var.login_b)
}

resource "terraform_data" "grant_b" {
  for_each = { (local.owner_b) = true }

  input = { name = "grant_b" }
}
