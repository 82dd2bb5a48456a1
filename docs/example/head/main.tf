variable "databases" {
  type    = list(string)
  default = ["audit", "billing", "orders", "search"]
}

variable "with_replica" {
  type    = bool
  default = true
}

resource "terraform_data" "database" {
  count = length(var.databases)

  triggers_replace = var.databases[count.index]
}

resource "terraform_data" "replica" {
  count = var.with_replica ? 1 : 0

  input = "eu-west-1"
}

output "replica_id" {
  value = terraform_data.replica[0].id
}
