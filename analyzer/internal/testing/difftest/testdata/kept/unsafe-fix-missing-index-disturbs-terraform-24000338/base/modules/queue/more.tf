resource "terraform_data" "role" {
  input = "${var.prefix}-role"
}

resource "terraform_data" "server" {
  count = var.managed ? 1 : 0

  input = {
    name = "${var.prefix}-server"
  }
}
