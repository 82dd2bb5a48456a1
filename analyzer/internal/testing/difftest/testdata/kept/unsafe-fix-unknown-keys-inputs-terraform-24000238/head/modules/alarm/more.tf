resource "terraform_data" "role" {
  input = "${var.prefix}-role"
}
