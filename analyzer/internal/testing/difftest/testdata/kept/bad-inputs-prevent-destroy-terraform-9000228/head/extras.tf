resource "terraform_data" "network_b" {
  triggers_replace = "10.1.0.0/16"
  input            = { name = "network_b", tier = "gold" }

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "segment_b" {
  for_each = toset(["a", "b"])

  input            = { name = "segment_b-${each.key}", network = terraform_data.network_b.id }
  triggers_replace = terraform_data.network_b.triggers_replace
}

resource "terraform_data" "machine_b" {
  input = { name = "machine_b" }

  lifecycle {
    replace_triggered_by = [terraform_data.segment_b]
  }
}
