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
  value = { sink = terraform_data.sink[0].id, meter = terraform_data.meter[0].id }
}
