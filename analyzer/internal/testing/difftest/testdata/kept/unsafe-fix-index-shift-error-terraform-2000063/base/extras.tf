locals {
  pools_c = {
    web = { size = 2, disk = { gb = 10 } }
    job = { size = 4, disk = { gb = 20 } }
  }
}

resource "terraform_data" "pool_c" {
  for_each = local.pools_c

  input = { name = "pool_c-${each.key}", size = each.value["size"] }
}
