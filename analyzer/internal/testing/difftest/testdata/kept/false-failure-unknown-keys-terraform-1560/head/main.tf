locals {
  step   = (terraform_data.cache_2[*].id)
  step_2 = (contains((terraform_data.bucket_2[*].id), "a") ? reverse(local.step) : [])
}

resource "terraform_data" "cache_2" {
  count = 0

  input = "cache_2-${count.index}"
}

resource "terraform_data" "alarm_2" {
  for_each = setunion(local.step_2, ["z"])

  input = "alarm_2"
}
