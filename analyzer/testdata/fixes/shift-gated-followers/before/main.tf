variable "logs" {
  type    = bool
  default = true
}

variable "names" {
  type    = list(string)
  default = ["cy", "ann", "bob"]
}

resource "terraform_data" "user" {
  count = var.logs ? length(var.names) : 0

  triggers_replace = element(var.names, count.index)
}
