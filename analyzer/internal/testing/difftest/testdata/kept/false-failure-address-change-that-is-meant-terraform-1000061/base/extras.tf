variable "peers_c" {
  type    = number
  default = 1
}

resource "terraform_data" "peer_c" {
  count = var.peers_c

  input = { name = "peer_c-${count.index}", zone = ["a", "b"][count.index % 2] }
}

resource "terraform_data" "route_c" {
  for_each = { for p in terraform_data.peer_c : p.input.zone => p.id }

  input = { name = "route_c-${each.key}" }
}
