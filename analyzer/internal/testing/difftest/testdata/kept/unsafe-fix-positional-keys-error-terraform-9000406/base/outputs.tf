output "result" {
  value = try(terraform_data.alarm["api"].id, null)
}

output "endpoint" {
  value = join(",", terraform_data.volume[*].id)
}

output "summary" {
  value = terraform_data.role[*].id
}
