resource "terraform_data" "counted" {
  count = 2
}
