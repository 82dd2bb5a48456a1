variable "logs" {
  type    = bool
  default = true
}

variable "alarms" {
  type    = bool
  default = true
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

resource "terraform_data" "alarm" {
  count = var.alarms ? 1 : 0

  input = "watch ${terraform_data.sink[0].id}"
}
