output "summary" {
  value = local.resolved
}
