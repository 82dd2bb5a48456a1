resource "terraform_data" "journal" {
  input = "j"
}

resource "terraform_data" "tables" {
  input = "t"
}

resource "terraform_data" "snapshot" {
  for_each = toset([terraform_data.journal.id, terraform_data.tables.id])

  input = "of ${each.key}"
}

output "snapshot" {
  value = terraform_data.snapshot[terraform_data.journal.id].id
}
