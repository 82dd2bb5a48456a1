output "this" {
  value = terraform_data.user
}
