# The alarm is shared by the whole team.
resource "terraform_data" "alarm" {
  count = length(var.zones)

  input = {
    name = "alarm-${var.zones[count.index]}"
  }
}

resource "terraform_data" "alarm_2" {
  count = length(terraform_data.alarm)

  triggers_replace = {
    name   = "alarm_2"
    parent = terraform_data.alarm[count.index].id
  }

  lifecycle {
    replace_triggered_by = [terraform_data.alarm[count.index].id]
  }
}
