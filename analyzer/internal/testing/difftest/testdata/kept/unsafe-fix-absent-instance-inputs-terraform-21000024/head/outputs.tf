output "summary_2" {
  value = terraform_data.user[0].id
}
