locals {
  needed    = ((terraform.workspace != "staging") || (terraform.workspace != "staging"))
  tenants_2 = jsondecode(file("${path.module}/tenants_2.json"))
  found     = "id:${terraform_data.role[1].id}"
  resolved  = join("", terraform_data.queue[*].id)
}

resource "terraform_data" "role" {
  count = length(var.tenants)

  input = {
    name = "role-${var.tenants[count.index]["name"]}"
    size = lookup(var.tenants[count.index], "size", 1)
  }
}
