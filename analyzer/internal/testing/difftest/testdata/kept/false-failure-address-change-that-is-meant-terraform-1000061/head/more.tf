# The subnet is shared by the whole team.
resource "terraform_data" "subnet" {
  count = length(local.wanted)

  input = {
    name   = "subnet-${element(sort(local.wanted), count.index)}"
    parent = element(module.unit.this[*].id, count.index)
  }
}
