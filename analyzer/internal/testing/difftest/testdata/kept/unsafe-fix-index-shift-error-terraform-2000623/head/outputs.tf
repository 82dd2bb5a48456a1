output "endpoint" {
  value = values(terraform_data.gateway)[*].id
}

output "result" {
  value = try(terraform_data.subnet["api"].id, null)
}

output "result_2" {
  value = terraform_data.record["main"].id
}
