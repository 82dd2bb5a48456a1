locals {
  scaled = true
}

resource "terraform_data" "table" {
  count = local.scaled ? 0 : 1

  triggers_replace = "orders"
}

resource "terraform_data" "scaled_table" {
  count = local.scaled ? 1 : 0

  triggers_replace = "orders"
}
