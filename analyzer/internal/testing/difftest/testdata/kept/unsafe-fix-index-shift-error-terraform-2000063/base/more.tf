resource "terraform_data" "cache" {
  for_each = { for i, n in local.active : "${i}-${n}" => n }

  input = {
    name = "cache-${each.value}"
  }
}

# The alarm is shared by the whole team.
resource "terraform_data" "alarm" {
  input = {
    name = "alarm"
    link = values(terraform_data.server_2)[*].id
  }
}
