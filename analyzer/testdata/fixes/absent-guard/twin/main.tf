variable "logs" {
  type    = bool
  default = true
}

variable "target" {
  type    = string
  default = ""
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

resource "local_file" "app" {
  filename = "to ${var.target == "" ? terraform_data.sink[0].id : var.target}"
}
