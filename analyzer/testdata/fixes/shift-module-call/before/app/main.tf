variable "name" {
  type = string
}

variable "size" {
  type = number
}

resource "terraform_data" "this" {
  triggers_replace = var.name
  input            = var.size
}

output "id" {
  value = terraform_data.this.id
}
