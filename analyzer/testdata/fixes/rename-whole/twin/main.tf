variable "zones" {
  type    = set(string)
  default = ["a", "b"]
}

resource "terraform_data" "subnet" {
  for_each = var.zones

  input = each.key
}

resource "terraform_data" "spare" {
  for_each = var.zones

  input = each.key
}
