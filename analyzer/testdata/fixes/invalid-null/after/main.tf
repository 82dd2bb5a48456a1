variable "tags" {
  type    = map(string)
  default = null
}

resource "terraform_data" "tag" {
  for_each = var.tags == null ? {} : var.tags
}
