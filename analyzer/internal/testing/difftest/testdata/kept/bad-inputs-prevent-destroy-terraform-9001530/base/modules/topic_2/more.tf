resource "terraform_data" "subnet_2" {
  count = length(var.members)

  input = "${var.prefix}-subnet_2-${element(sort(var.members), count.index)}"

  lifecycle {
    prevent_destroy = true
  }
}
