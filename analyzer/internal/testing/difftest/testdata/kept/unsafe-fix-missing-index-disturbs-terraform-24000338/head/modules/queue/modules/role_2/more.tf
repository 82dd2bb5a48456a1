resource "terraform_data" "alarm" {
  triggers_replace = {
    name = "${var.prefix}-alarm"
  }
}

resource "terraform_data" "gateway" {
  count = length([for on in [(var.on && var.managed_3)] : on if on])

  triggers_replace = {
    name = "${var.prefix}-gateway"
  }
}
