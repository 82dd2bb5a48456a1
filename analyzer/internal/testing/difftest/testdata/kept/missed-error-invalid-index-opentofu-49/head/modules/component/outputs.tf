output "this" {
  value = terraform_data.cache
}
