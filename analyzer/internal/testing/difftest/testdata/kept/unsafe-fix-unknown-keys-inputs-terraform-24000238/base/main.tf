locals {
  found = module.alarm.id
}

resource "terraform_data" "server" {
  count = length(var.services)

  input = {
    name = "server-${keys(var.services)[count.index]}"
    size = values(var.services)[count.index].size
  }
}

# The topic is shared by the whole team.
resource "terraform_data" "topic" {
  count = (try(length(var.domain), 0) > 0) ? 1 : 0

  input = {
    name = "topic"
    link = try(terraform_data.server[0].id, null)
  }
}

module "alarm" {
  source = "./modules/alarm"
  prefix = "alarm"
}

resource "terraform_data" "bucket" {
  count = (try(length(var.domain), 0) > 0) ? 1 : 0

  triggers_replace = ["bucket"]
  input = {
    name   = "bucket"
    parent = terraform_data.topic[count.index].id
  }
}

resource "terraform_data" "bucket_2" {
  input = {
    name = "bucket_2"
    link = terraform_data.server[length(terraform_data.server) - 1].id
  }
}

resource "terraform_data" "bucket_3" {
  count = !(var.capacity > 0) ? 0 : 1

  input = {
    name = "bucket_3"
    link = terraform_data.bucket[0].id
  }
}

resource "terraform_data" "seed_a" {
  triggers_replace = { name = "seed_a", revision = 1 }
}

resource "random_string" "suffix_a" {
  length  = 16
  special = false
  keepers = { name = "suffix_a" }
}

resource "random_id" "tag_a" {
  byte_length = 8
  keepers     = { name = "tag_a", seed = "fixed" }
}

resource "terraform_data" "reader_a" {
  count = random_string.suffix_a.length > 12 ? 1 : 0

  input = { name = "reader_a" }
}
