resource "terraform_data" "database" {
  input = "orders"
}

moved {
  from = terraform_data.db
  to   = terraform_data.database
}
