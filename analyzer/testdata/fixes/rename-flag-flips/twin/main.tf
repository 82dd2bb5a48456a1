variable "scaled" {
  type    = bool
  default = true
}

resource "terraform_data" "table" {
  count = var.scaled ? 0 : 1

  triggers_replace = "orders"
}

resource "terraform_data" "scaled_table" {
  count = var.scaled ? 1 : 0

  triggers_replace = "orders"
}
