resource "terraform_data" "queue" {
  for_each = { for r in var.sites : r.name => r }

  triggers_replace = ["queue-${each.key}"]
  input = {
    name = "queue-${each.key}"
    size = each.value.size
  }
}
