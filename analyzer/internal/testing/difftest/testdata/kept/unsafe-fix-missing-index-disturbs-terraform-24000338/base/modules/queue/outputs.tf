output "id" {
  value = terraform_data.role.id
}

output "endpoint" {
  value = terraform_data.role.id
}
