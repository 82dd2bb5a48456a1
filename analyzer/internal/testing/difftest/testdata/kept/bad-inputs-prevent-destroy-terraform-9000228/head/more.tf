resource "terraform_data" "volume" {
  count = length(var.teams)

  triggers_replace = ["volume-${element(var.teams, count.index)}"]
  input = {
    name = "volume-${element(var.teams, count.index)}"
    link = terraform_data.role.*.id
  }
}

resource "terraform_data" "queue" {
  count = local.needed ? 1 : 0

  triggers_replace = {
    name     = "queue"
    revision = 1
  }

  lifecycle {
    prevent_destroy = true
  }
}

resource "terraform_data" "queue_2" {
  for_each = var.create ? local.tenants_2 : {}

  input = {
    name = "queue_2-${each.key}"
    size = each.value.size
  }

  lifecycle {
    ignore_changes = all
  }
}

resource "terraform_data" "topic" {
  input = {
    name = "topic"
    link = [for i, n in var.teams : "${n}=${terraform_data.volume[i].id}"]
  }
}
