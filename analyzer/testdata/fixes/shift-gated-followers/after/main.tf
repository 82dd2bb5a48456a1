variable "logs" {
  type    = bool
  default = true
}

variable "names" {
  type    = list(string)
  default = ["cy", "ann", "bob"]
}

resource "terraform_data" "user" {
  for_each = var.logs ? toset(var.names) : toset([])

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
