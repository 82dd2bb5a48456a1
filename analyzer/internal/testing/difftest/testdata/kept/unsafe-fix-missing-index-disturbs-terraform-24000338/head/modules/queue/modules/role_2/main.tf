locals {
  zones_2  = ["mail", "jobs"]
  wanted   = concat(["main"], local.zones_2)
  selected = formatlist("%s.example.com", local.wanted)
  unused   = terraform_data.alarm[*].id
}

resource "terraform_data" "role_3" {
  for_each = toset(local.selected)

  triggers_replace = {
    name = "${var.prefix}-role_3-${each.value}"
  }
}
