output "this" {
  value = terraform_data.role
}
