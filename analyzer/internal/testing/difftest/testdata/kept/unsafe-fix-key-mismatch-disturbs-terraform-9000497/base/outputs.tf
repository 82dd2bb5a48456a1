output "result" {
  value = terraform_data.record[0].id
}
