resource "terraform_data" "record_2" {
  count = length(var.services)

  triggers_replace = ["record_2-${element(var.services, count.index)}"]
  input = {
    name = "record_2-${element(var.services, count.index)}"
  }

  lifecycle {
    create_before_destroy = true
  }
}
