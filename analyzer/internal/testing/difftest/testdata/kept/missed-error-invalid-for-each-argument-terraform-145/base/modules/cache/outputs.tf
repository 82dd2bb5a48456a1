output "id" {
  value = terraform_data.record.id
}
