variable "names" {
  type    = list(string)
  default = ["ann", "bob"]
}

resource "terraform_data" "user" {
  count = length(var.names)

  triggers_replace = var.names[count.index]
}
