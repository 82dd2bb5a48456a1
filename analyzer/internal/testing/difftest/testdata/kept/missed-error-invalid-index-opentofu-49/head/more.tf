resource "terraform_data" "server_2" {
  count = (var.capacity >= 2) ? length(keys(local.tenants)) : 0

  input = {
    name = "server_2-${element(keys(local.tenants), count.index)}"
    size = local.tenants[element(keys(local.tenants), count.index)].size
    link = [for r in terraform_data.server : r.id]
  }
}

module "component" {
  source = "./modules/component"
  create = (var.capacity != 0)
  link   = [for r in terraform_data.server_2 : r.id]
}
