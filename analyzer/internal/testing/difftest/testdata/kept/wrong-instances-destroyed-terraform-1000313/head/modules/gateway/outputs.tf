output "id" {
  value = terraform_data.role.id
}

output "endpoint_2" {
  value = local.found
}
