output "id" {
  value = terraform_data.user_2.id
}
