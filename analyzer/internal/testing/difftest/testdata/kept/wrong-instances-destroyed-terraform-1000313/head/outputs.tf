output "summary" {
  value = { for k, r in terraform_data.bucket : k => r.id }
}

output "endpoint_3" {
  value = can(module.primary[0]) ? module.primary[0].id : null
}

output "endpoint_4" {
  value = terraform_data.subnet.id
}
