variable "logs" {
  type    = bool
  default = true
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

resource "local_file" "url" {
  filename = "https://${terraform_data.sink[0].id}/logs"
}
