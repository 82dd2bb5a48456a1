resource "terraform_data" "gateway" {
  count = length(local.wanted)

  input = {
    name = "gateway-${local.wanted[count.index]["name"]}"
    size = lookup(local.wanted[count.index], "size", 1)
  }
}

resource "terraform_data" "volume_2" {
  count = length(terraform_data.gateway)

  triggers_replace = ["volume_2"]
  input = {
    name   = "volume_2"
    parent = terraform_data.gateway[count.index].id
  }

  lifecycle {
    replace_triggered_by = [terraform_data.gateway[count.index].id]
  }
}

resource "terraform_data" "role" {
  for_each = local.switched_on ? { for r in local.wanted : upper(r.name) => r } : {}

  triggers_replace = {
    name = "role-${each.value.name}"
    size = each.value.size
  }
}

resource "terraform_data" "subnet" {
  count = length(terraform_data.volume_2)

  triggers_replace = {
    name   = "subnet"
    parent = element(terraform_data.volume_2[*].id, count.index)
  }

  lifecycle {
    replace_triggered_by = [terraform_data.volume_2[count.index].id]
  }
}
