# The record_3 is shared by the whole team.
resource "terraform_data" "record_3" {
  count = max(0, var.copies_3)

  input = {
    name = "${var.prefix}-record_3-${count.index}"
  }
}
