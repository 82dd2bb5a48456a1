output "summary" {
  value = { for k, r in terraform_data.bucket : k => r.id }
}

output "endpoint_3" {
  value = module.gateway.id
}

output "endpoint_4" {
  value = terraform_data.subnet.id
}
