# The gateway is shared by the whole team.
resource "terraform_data" "gateway" {
  triggers_replace = {
    name = "${var.prefix}-gateway"
  }
}
