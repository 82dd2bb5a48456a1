output "id" {
  value = terraform_data.alarm.id
}
