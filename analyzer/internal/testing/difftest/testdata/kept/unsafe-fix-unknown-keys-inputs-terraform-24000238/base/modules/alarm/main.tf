resource "terraform_data" "record" {
  input = {
    name = "${var.prefix}-record"
    link = "id:${terraform_data.role.id}"
  }
}

resource "terraform_data" "role_2" {
  triggers_replace = ["${var.prefix}-role_2"]
  input = {
    name = "${var.prefix}-role_2"
  }
}
