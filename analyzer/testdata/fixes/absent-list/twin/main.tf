variable "logs" {
  type    = bool
  default = true
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

resource "terraform_data" "base" {
  input = "base"
}

resource "local_file" "ids" {
  filename = join(",", [terraform_data.sink[0].id, "x"])
}
