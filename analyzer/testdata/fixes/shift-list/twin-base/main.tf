variable "names" {
  type    = list(string)
  default = ["ann", "bob"]
}

# One account for each person.
resource "terraform_data" "user" {
  count = length(var.names) # never sorted

  triggers_replace = "${count.index}-${var.names[count.index]}"
}

output "users" {
  value = terraform_data.user[*].id
}

output "first" {
  value = terraform_data.user[0].id
}
