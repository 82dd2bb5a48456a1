resource "terraform_data" "bucket" {
  for_each = terraform_data.volume

  triggers_replace = {
    name   = "bucket"
    parent = each.value.id
  }
}

resource "terraform_data" "topic" {
  for_each = terraform_data.bucket

  triggers_replace = {
    name   = "topic"
    parent = each.value.id
  }
}

resource "terraform_data" "server" {
  triggers_replace = {
    name = "server"
  }
}

resource "random_string" "code_a" {
  special = false
  keepers = { name = "code_a", round = 1 }
  length  = "12"
  lower   = null

  lifecycle {
    create_before_destroy = true
  }
}

resource "null_resource" "hook_a" {
  triggers = { name = "hook_a", code = random_string.code_a.length }
}
