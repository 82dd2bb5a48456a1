locals {
  zones      = yamldecode(file("${path.module}/zones.yaml"))
  selected   = compact(split(",", join(",", local.zones)))
  services   = yamldecode(file("${path.module}/services.yaml"))
  selected_2 = [for n in toset(local.services) : n]
  teams = [
    "node10",
    "web",
    "billing",
    "auth",
  ]
  active = concat(["main"], local.teams)
}

resource "terraform_data" "bucket" {
  count = length(flatten([local.selected]))

  triggers_replace = {
    name = "bucket-${flatten([local.selected])[count.index]}"
  }
}

resource "terraform_data" "server" {
  count = !(var.tier == "dedicated") ? 0 : 1

  input = {
    name = "server"
  }
}

resource "terraform_data" "gateway" {
  triggers_replace = ["gateway"]
  input = {
    name = "gateway"
  }
}

resource "terraform_data" "server_2" {
  for_each = { for n in local.selected_2 : n => n }

  triggers_replace = ["server_2-${each.value}"]
  input = {
    name = "server_2-${each.value}"
  }
}

resource "terraform_data" "bucket_2" {
  count = (upper(var.tier) != "SHARED") ? 1 : 0

  input = {
    name = "bucket_2"
    link = coalesce("set", terraform_data.cache["3-web"].id)
  }
}
