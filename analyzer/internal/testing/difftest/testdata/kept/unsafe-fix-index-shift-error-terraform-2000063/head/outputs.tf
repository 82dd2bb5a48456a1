output "result" {
  value = terraform_data.gateway[*].id
}
