resource "terraform_data" "bucket" {
  input = "${var.prefix}-bucket"
}

resource "terraform_data" "topic_3" {
  input = "${var.prefix}-topic_3"

  lifecycle {
    precondition {
      condition     = path.module != ""
      error_message = "Never."
    }
  }
}
