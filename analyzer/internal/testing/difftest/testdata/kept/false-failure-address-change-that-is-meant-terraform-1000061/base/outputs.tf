output "endpoint" {
  value = length(module.unit.this)
}

output "result" {
  value = try(terraform_data.alarm[0].id, null)
}

output "result_2" {
  value = [for r in terraform_data.subnet : r.id]
}
