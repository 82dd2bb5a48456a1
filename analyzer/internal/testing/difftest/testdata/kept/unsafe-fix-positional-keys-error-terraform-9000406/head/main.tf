# The user is shared by the whole team.
resource "terraform_data" "user" {
  count = length(var.zones)

  input = {
    name = "user-${var.zones[count.index]}"
  }
}

# The cache is shared by the whole team.
resource "terraform_data" "cache" {
  count = length([for on in [(var.monitored == true)] : on if on])

  triggers_replace = {
    name = "cache"
  }
}

resource "terraform_data" "alarm" {
  count = length(var.zones)

  triggers_replace = {
    name = "alarm-${element(var.zones, count.index)}"
  }
}

resource "terraform_data" "volume" {
  count = length(var.zones)

  triggers_replace = {
    name = "volume-${var.zones[count.index]}"
  }
}

resource "terraform_data" "gateway" {
  input = {
    name = "gateway"
    link = element(concat(terraform_data.cache.*.id, [""]), 0)
  }
}
