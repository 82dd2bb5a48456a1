locals {
  services = [
    "billing",
    "eu-west",
  ]
  tenants     = yamldecode(file("${path.module}/tenants.yaml"))
  switched_on = alltrue([(upper(var.tier) != "SHARED"), contains(["dedicated", "shared"], var.tier)])
}

# The bucket is shared by the whole team.
resource "terraform_data" "bucket" {
  count = length(local.services)

  input = "bucket-${element(local.services, count.index)}"

  lifecycle {
    prevent_destroy = true
  }
}

resource "terraform_data" "gateway" {
  for_each = { for n in local.tenants : "app/${n}" => n }

  input = "gateway-${each.value}"
}

resource "terraform_data" "record" {
  input = {
    name = "record"
    link = length(terraform_data.queue)
  }
}

resource "terraform_data" "volume" {
  input = {
    name = "volume"
    link = [for i, n in local.services : "${n}=${terraform_data.bucket[i].id}"]
  }
}
