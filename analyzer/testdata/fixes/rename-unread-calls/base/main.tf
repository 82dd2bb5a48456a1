module "logs" {
  source = "acme/bucket/aws"
  name   = "acme-logs"
}

module "assets" {
  source = "acme/bucket/aws"
  name   = "acme-assets"
}
