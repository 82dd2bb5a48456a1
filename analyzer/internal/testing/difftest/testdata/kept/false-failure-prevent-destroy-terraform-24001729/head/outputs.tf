output "endpoint" {
  value = element(concat(terraform_data.record.*.id, [""]), 0)
}
