# The user_2 is shared by the whole team.
resource "terraform_data" "user_2" {
  triggers_replace = ["${var.prefix}-user_2"]
  input = {
    name = "${var.prefix}-user_2"
  }
}

resource "terraform_data" "subnet" {
  input = "${var.prefix}-subnet"
}

resource "terraform_data" "server" {
  input = {
    name = "${var.prefix}-server"
    link = terraform_data.subnet.id
  }
}
