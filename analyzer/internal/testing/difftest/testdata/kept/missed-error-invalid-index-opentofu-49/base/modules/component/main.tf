resource "terraform_data" "cache" {
  input = {
    name = "cache"
    link = var.link
  }

  lifecycle {
    enabled = var.create
  }
}
