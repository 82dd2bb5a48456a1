# The topic is shared by the whole team.
resource "terraform_data" "topic" {
  for_each = toset(keys(local.services))

  input = {
    name = "topic-${each.key}"
    size = local.services[each.key].size
  }

  lifecycle {
    prevent_destroy = true
  }
}

resource "terraform_data" "server" {
  for_each = { for n in var.sites : upper(n) => n }

  triggers_replace = ["server-${each.value}"]
  input = {
    name = "server-${each.value}"
    size = local.quotas[each.key].most
  }

  lifecycle {
    ignore_changes = all
  }
}

resource "terraform_data" "record" {
  count = local.needed ? 1 : 0

  input = {
    name = "record"
  }
}

module "unit" {
  source = "./modules/unit"
  create = local.needed_2
}
