resource "terraform_data" "record" {
  for_each = zipmap(var.services, var.services)

  triggers_replace = {
    name = "record-${each.key}"
    link = try(terraform_data.gateway["api"].id, null)
  }
}
