resource "terraform_data" "key" {
  for_each = terraform_data.user

  triggers_replace = terraform_data.user[each.key].id
}

moved {
  from = terraform_data.key[0]
  to   = terraform_data.key["ann"]
}

moved {
  from = terraform_data.key[1]
  to   = terraform_data.key["bob"]
}

output "keys" {
  value = [for name in var.names : terraform_data.key[name].id if var.logs]
}
