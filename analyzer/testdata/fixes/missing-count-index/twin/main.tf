variable "copies" {
  type    = number
  default = 2
}

resource "terraform_data" "disk" {
  count = var.copies
}

resource "terraform_data" "node" {
  input = terraform_data.disk.id
}
