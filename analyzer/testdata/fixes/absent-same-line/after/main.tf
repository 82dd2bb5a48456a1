variable "logs" {
  type    = bool
  default = true
}

variable "metrics" {
  type    = bool
  default = true
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

resource "terraform_data" "meter" {
  count = var.metrics ? 1 : 0
}

output "ids" {
  value = { sink = one(terraform_data.sink[*].id), meter = one(terraform_data.meter[*].id) }
}
