variable "logs" {
  type    = bool
  default = true
}

variable "spares" {
  type    = list(string)
  default = []
}

variable "alarms" {
  type    = bool
  default = true
}

resource "terraform_data" "sink" {
  count = var.logs ? 1 : 0
}

resource "local_file" "alarm" {
  count = var.alarms ? 1 : 0

  filename = coalescelist(terraform_data.sink[*].id, var.spares)[0]
}
