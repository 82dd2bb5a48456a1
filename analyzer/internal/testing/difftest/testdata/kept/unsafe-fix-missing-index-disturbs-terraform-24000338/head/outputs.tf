output "result" {
  value = [for r in terraform_data.topic : r.id]
}

output "endpoint_2" {
  value = terraform_data.cache[*].id
}
