resource "terraform_data" "role" {
  input = "role"
}
