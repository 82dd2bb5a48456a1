variable "zones" {
  type    = set(string)
  default = ["a", "b"]
}

variable "wanted" {
  type    = set(string)
  default = ["a"]
}

resource "terraform_data" "subnet" {
  for_each = var.zones
}

output "subnets" {
  value = [for zone in var.wanted : terraform_data.subnet[zone].id]
}
