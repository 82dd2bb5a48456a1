resource "terraform_data" "record_2" {
  for_each = zipmap(var.services, var.services)

  triggers_replace = ["record_2-${each.key}"]
  input = {
    name = "record_2-${each.key}"
  }

  lifecycle {
    create_before_destroy = true
  }
}
