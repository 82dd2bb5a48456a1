output "endpoint" {
  value = length(terraform_data.topic) > 0 ? terraform_data.topic[0].id : ""
}

output "endpoint_2" {
  value = local.found
}
