resource "terraform_data" "user" {
  count = length(var.items)

  triggers_replace = {
    name = "user-${element(sort(var.items), count.index)}"
  }
}
