resource "terraform_data" "seed_b" {
  triggers_replace = { name = "seed_b", revision = 2 }
}

resource "random_string" "suffix_b" {
  length  = 12
  special = false
  keepers = { name = "suffix_b" }
}

resource "random_id" "tag_b" {
  byte_length = 8
  keepers     = { name = "tag_b", seed = "fixed" }
}

resource "terraform_data" "reader_b" {
  for_each = toset(keys(random_id.tag_b.keepers))

  input = { name = "reader_b" }
}
