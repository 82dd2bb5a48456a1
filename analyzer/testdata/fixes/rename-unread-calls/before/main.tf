module "bucket" {
  source   = "acme/bucket/aws"
  for_each = toset(["assets", "logs"])
  name     = "acme-${each.key}"
}
