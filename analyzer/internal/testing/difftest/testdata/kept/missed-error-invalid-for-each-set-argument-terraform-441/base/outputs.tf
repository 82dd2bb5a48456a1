output "endpoint" {
  value = terraform_data.volume[*].id
}
