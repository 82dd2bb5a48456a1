locals {
  active   = [for r in var.members : r.name]
  wanted   = distinct(local.active)
  resolved = length(terraform_data.alarm_2)
}

resource "terraform_data" "volume" {
  input = {
    name = "${var.prefix}-volume"
  }
}

# The alarm is shared by the whole team.
resource "terraform_data" "alarm" {
  for_each = { for i, n in local.wanted : "${i}-${n}" => n }

  triggers_replace = ["${var.prefix}-alarm-${each.value}"]
  input = {
    name = "${var.prefix}-alarm-${each.value}"
  }
}

resource "terraform_data" "alarm_2" {
  count = max(0, var.copies)

  input = "${var.prefix}-alarm_2-${count.index}"
}
