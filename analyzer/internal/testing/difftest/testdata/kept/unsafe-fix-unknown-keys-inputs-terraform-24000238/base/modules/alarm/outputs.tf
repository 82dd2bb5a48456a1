output "id" {
  value = terraform_data.role.id
}

output "summary" {
  value = "id:${terraform_data.record.id}"
}
