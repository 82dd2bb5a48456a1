variable "zones" {
  type    = set(string)
  default = ["a", "b"]
}

resource "terraform_data" "net" {
  for_each = var.zones

  input = each.key
}
