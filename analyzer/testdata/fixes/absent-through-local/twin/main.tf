variable "logs" {
  type    = bool
  default = true
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

locals {
  sink = terraform_data.sink[0].id
}

resource "terraform_data" "trail" {
  input = "to ${local.sink}"
}
