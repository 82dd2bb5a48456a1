resource "terraform_data" "hub" {
  input = "hub"
}

locals {
  sites = { east = { links = { hub = terraform_data.hub.id } }, west = {} }
}

resource "terraform_data" "tunnel" {
  for_each = merge([for site in local.sites : try(site.links, {})]...)
}
