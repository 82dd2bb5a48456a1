variable "names" {
  default = ["a", "quote\" $${x} é"]
}

variable "password" {
  default   = "hunter2"
  sensitive = true
}

resource "terraform_data" "single" {
  input = { open = 12345678901234567890123, secret = var.password }
}

module "child" {
  source   = "./child"
  for_each = toset(var.names)
}

data "terraform_remote_state" "other" {
  backend  = "local"
  config   = { path = "other.json" }
  defaults = { zones = ["b", "a"] }
}
