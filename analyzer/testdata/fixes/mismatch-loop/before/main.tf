variable "zones" {
  type    = map(bool)
  default = { a = true, b = true }
}

resource "terraform_data" "subnet" {
  for_each = { for zone, on in var.zones : zone => on if on }
}

output "subnets" {
  value = [for zone in keys(var.zones) : terraform_data.subnet[zone].id]
}
