module "bucket" {
  source   = "acme/bucket/aws"
  for_each = toset(["files", "logs"])
  name     = "acme-${each.key}"
}
