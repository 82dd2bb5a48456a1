resource "terraform_data" "hub" {
  input = "hub"
}

locals {
  links = { east = { hub = terraform_data.hub.id } }
}

resource "terraform_data" "tunnel" {
  for_each = try(local.links["east"], {})

  input = each.value
}
