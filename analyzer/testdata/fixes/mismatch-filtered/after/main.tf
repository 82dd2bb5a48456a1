variable "sites" {
  type    = map(bool)
  default = { shop = true, blog = false }
}

resource "terraform_data" "certificate" {
  for_each = { for name, secure in var.sites : name => secure if secure }
}

resource "terraform_data" "listener" {
  for_each = terraform_data.certificate

  input = "tls ${terraform_data.certificate[each.key].id}"
}
