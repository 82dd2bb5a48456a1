variable "workers_a" {
  type    = number
  default = 3
}

resource "terraform_data" "host_a" {
  count = 3

  input = { name = "host_a-${count.index}" }
}

resource "terraform_data" "worker_a" {
  count = var.workers_a

  input = { name = "worker_a-${count.index}", host = terraform_data.host_a[count.index % 2].id }
}
