output "id" {
  value = terraform_data.bucket.id
}

output "endpoint" {
  value = terraform_data.subnet_2.*.id
}
