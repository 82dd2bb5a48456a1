variable "names" {
  type    = list(string)
  default = ["cy", "ann", "bob"]
}

# One account for each person.
resource "terraform_data" "user" {
  for_each = toset(var.names) # never sorted

  triggers_replace = each.value
}

moved {
  from = terraform_data.user[0]
  to   = terraform_data.user["ann"]
}

moved {
  from = terraform_data.user[1]
  to   = terraform_data.user["bob"]
}

output "users" {
  value = [for name in var.names : terraform_data.user[name].id]
}

output "first" {
  value = terraform_data.user[var.names[0]].id
}
