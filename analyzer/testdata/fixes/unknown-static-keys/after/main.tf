resource "terraform_data" "journal" {
  input = "j"
}

resource "terraform_data" "tables" {
  input = "t"
}

resource "terraform_data" "snapshot" {
  for_each = { journal = terraform_data.journal.id, tables = terraform_data.tables.id }

  input = "of ${each.value}"
}
