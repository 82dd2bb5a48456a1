resource "terraform_data" "subnet" {
  for_each = toset(var.targets)

  input = {
    name = "${var.prefix}-subnet-${each.key}"
  }
}
