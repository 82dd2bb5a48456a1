output "result" {
  value = [for r in terraform_data.topic : r.id]
}
