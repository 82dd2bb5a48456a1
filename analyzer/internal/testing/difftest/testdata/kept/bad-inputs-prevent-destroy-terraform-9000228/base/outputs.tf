output "result" {
  value = local.found
}

output "endpoint" {
  value = local.resolved
}
