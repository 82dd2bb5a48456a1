variable "zones" {
  type    = set(string)
  default = ["a", "b"]
}

resource "terraform_data" "subnet" {
  for_each = var.zones
}

output "subnets" {
  value = values(terraform_data.subnet)[*].id
}
