resource "terraform_data" "user" {
  count = 1
  input = "user"
}

resource "terraform_data" "queue" {
  input = can(terraform_data.user[0]) ? terraform_data.user[0].id : null
}
