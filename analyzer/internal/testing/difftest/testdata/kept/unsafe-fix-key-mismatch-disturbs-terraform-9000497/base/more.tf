resource "terraform_data" "record" {
  count = length(var.services)

  triggers_replace = {
    name = "record-${var.services[count.index]}"
    size = length(var.services[count.index])
    link = try(terraform_data.gateway["api"].id, null)
  }
}
