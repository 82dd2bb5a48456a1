resource "terraform_data" "database" {
  input = "orders"
}

terraform {
  required_version = "~> 1.0.0"
}
