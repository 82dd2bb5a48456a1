# The user_2 is shared by the whole team.
resource "terraform_data" "user_2" {
  count = var.managed ? 1 : 0

  triggers_replace = ["${var.prefix}-user_2"]
  input = {
    name = "${var.prefix}-user_2"
  }
}

resource "terraform_data" "subnet" {
  input = "${var.prefix}-subnet"
}

resource "terraform_data" "server" {
  for_each = var.on ? { this = true } : {}

  input = {
    name = "${var.prefix}-server"
    link = terraform_data.subnet.id
  }
}

variable "tiers_b" {
  type    = list(string)
  default = ["app", "data", "edge", "mail"]
}

locals {
  owners_b = { app = "ann", data = "bob", edge = "cy" }
}

resource "terraform_data" "tier_b" {
  count = length(var.tiers_b)

  input = { name = "${var.prefix}-tier_b-${var.tiers_b[count.index]}", owner = local.owners_b[var.tiers_b[count.index]] }
}
