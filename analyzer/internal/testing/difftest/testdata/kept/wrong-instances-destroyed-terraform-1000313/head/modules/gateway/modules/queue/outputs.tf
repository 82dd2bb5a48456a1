output "id" {
  value = terraform_data.volume.id
}

output "result" {
  value = terraform_data.volume.id
}

output "endpoint" {
  value = local.resolved
}
