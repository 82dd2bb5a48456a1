resource "terraform_data" "role" {
  for_each = var.managed ? { this = true } : {}

  input = {
    name   = "${var.prefix}-role"
    parent = terraform_data.server_2[each.key].id
  }
}
