resource "terraform_data" "record" {
  input = {
    name = "${var.prefix}-record"
  }
}
