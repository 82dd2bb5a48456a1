output "id" {
  value = terraform_data.topic.id
}
