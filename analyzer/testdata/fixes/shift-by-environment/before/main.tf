variable "names" {
  type = list(string)
}

resource "terraform_data" "user" {
  count = length(var.names)

  triggers_replace = var.names[count.index]
}
