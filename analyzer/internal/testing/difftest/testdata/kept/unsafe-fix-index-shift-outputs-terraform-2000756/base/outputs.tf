output "summary" {
  value = (length(var.tenants) > 1) ? terraform_data.topic["1"].id : null
}
