variable "databases" {
  type    = list(string)
  default = ["billing", "orders", "search"]
}

resource "terraform_data" "database" {
  count = length(var.databases)

  triggers_replace = var.databases[count.index]
}

resource "terraform_data" "replica" {
  input = "eu-west-1"
}

output "replica_id" {
  value = terraform_data.replica.id
}
