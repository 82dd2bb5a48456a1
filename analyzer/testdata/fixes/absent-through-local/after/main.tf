variable "logs" {
  type    = bool
  default = true
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

locals {
  sink = one(terraform_data.sink[*].id)
}

resource "terraform_data" "trail" {
  count = var.logs ? 1 : 0

  input = "to ${local.sink}"
}
