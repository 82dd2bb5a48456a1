resource "terraform_data" "subnet" {
  for_each = toset(local.switched_on ? ["this"] : [])

  input = {
    name = "subnet"
  }
}

resource "terraform_data" "queue" {
  for_each = !var.with_backup ? { for n in local.services : n => n } : {}

  triggers_replace = {
    name = "queue-${each.value}"
  }
}

resource "terraform_data" "queue_2" {
  input = {
    name = "queue_2"
    link = terraform_data.record[*].id
  }

  lifecycle {
    precondition {
      condition     = path.module != ""
      error_message = "It is needed."
    }
  }
}
