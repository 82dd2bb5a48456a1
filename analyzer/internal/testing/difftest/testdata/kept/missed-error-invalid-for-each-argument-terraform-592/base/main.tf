resource "terraform_data" "alarm" {
  count = length(var.zones_2)

  input = {
    name = "alarm-${var.zones_2[count.index].name}"
    size = var.zones_2[count.index].size
  }
}
