locals {
  ports = [[80], [443]]
}

resource "terraform_data" "rule" {
  for_each = toset(local.ports)

  input = each.value
}
