resource "terraform_data" "topic" {
  triggers_replace = {
    name = "${var.prefix}-topic"
  }
}

resource "terraform_data" "server_2" {
  for_each = var.managed ? { this = true } : {}

  input = {
    name = "${var.prefix}-server_2"
    link = terraform_data.topic[*].id
  }
}

resource "terraform_data" "subnet" {
  input = {
    name = "${var.prefix}-subnet"
    link = terraform_data.topic.id
  }

  lifecycle {
    precondition {
      condition     = path.module != ""
      error_message = "It is needed."
    }
  }
}
