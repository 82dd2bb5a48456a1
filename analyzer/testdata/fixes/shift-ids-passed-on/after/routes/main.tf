variable "subnet_ids" {
  type = map(string)
}

resource "terraform_data" "route" {
  for_each = var.subnet_ids

  triggers_replace = each.value
}

moved {
  from = terraform_data.route[0]
  to   = terraform_data.route["b"]
}

moved {
  from = terraform_data.route[1]
  to   = terraform_data.route["c"]
}
