variable "names" {
  type    = list(string)
  default = ["cy", "ann", "bob"]
}

resource "terraform_data" "account" {
  for_each = toset(var.names)

  triggers_replace = each.value
}

moved {
  from = terraform_data.user["0-ann"]
  to   = terraform_data.account["ann"]
}

moved {
  from = terraform_data.user["1-bob"]
  to   = terraform_data.account["bob"]
}

resource "terraform_data" "key" {
  for_each = toset(var.names)

  triggers_replace = [each.value, terraform_data.account[each.key].id]
}

moved {
  from = terraform_data.key["0-ann"]
  to   = terraform_data.key["ann"]
}

moved {
  from = terraform_data.key["1-bob"]
  to   = terraform_data.key["bob"]
}
