locals {
  unused = contains(keys(terraform_data.record_2), "web") ? terraform_data.record_2["web"].id : null
}
