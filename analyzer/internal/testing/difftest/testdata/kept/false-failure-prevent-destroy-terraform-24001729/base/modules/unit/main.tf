# The subnet is shared by the whole team.
resource "terraform_data" "subnet" {
  count = var.create ? 1 : 0

  input = {
    name = "subnet"
  }
}
