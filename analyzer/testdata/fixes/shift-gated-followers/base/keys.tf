resource "terraform_data" "key" {
  count = length(terraform_data.user)

  triggers_replace = element(terraform_data.user[*].id, count.index)
}

output "keys" {
  value = terraform_data.key[*].id
}
