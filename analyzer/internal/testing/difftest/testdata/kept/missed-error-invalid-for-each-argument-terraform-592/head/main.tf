resource "terraform_data" "alarm" {
  count = length(var.zones_2)

  input = {
    name = "alarm-${var.zones_2[count.index].name}"
    size = var.zones_2[count.index].size
  }
}

resource "terraform_data" "alarm_2" {
  for_each = (terraform_data.server_3.id != "") ? toset([for r in terraform_data.alarm : r.id]) : toset([])

  triggers_replace = {
    name = "alarm_2"
  }
}
