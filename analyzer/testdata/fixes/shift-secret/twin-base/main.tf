variable "names" {
  type      = list(string)
  default   = ["ann", "bob"]
  sensitive = true
}

resource "terraform_data" "user" {
  count = length(var.names)

  triggers_replace = var.names[count.index]
}
