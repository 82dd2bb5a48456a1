locals {
  tenants = {
    "cron"    = { size = 2, public = false },
    "billing" = { size = 2, public = false },
    "mail"    = { size = 1, public = true },
    "auth"    = { size = 2, public = false },
    "eu-west" = { size = 2, public = false },
  }
}

# The server is shared by the whole team.
resource "terraform_data" "server" {
  count = length(keys(local.tenants))

  input = {
    name = "server-${element(keys(local.tenants), count.index)}"
    size = local.tenants[element(keys(local.tenants), count.index)].size
  }
}
