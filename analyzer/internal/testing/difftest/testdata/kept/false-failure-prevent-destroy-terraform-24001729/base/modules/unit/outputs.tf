output "this" {
  value = terraform_data.subnet
}
