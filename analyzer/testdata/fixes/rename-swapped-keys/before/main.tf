variable "names" {
  type    = list(string)
  default = ["ann", "bob"]
}

resource "terraform_data" "user" {
  for_each = toset(var.names)

  triggers_replace = each.value
}

moved {
  from = terraform_data.user[0]
  to   = terraform_data.user["bob"]
}

moved {
  from = terraform_data.user[1]
  to   = terraform_data.user["ann"]
}
