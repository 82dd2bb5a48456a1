resource "terraform_data" "role" {
  input = {
    name = "${var.prefix}-role"
  }
}
