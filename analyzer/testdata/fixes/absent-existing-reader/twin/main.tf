variable "logs" {
  type    = bool
  default = false
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

resource "terraform_data" "app" {
  input = terraform_data.sink[0].id
}
