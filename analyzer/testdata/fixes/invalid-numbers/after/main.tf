locals {
  ports = [80, 443]
}

resource "terraform_data" "rule" {
  for_each = { for port in toset(local.ports) : tostring(port) => port }

  input = each.value
}
