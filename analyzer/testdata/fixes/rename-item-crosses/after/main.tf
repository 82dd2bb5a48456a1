variable "versioned" {
  type    = bool
  default = true
}

locals {
  versioned = { assets = var.versioned, logs = false }
}

resource "terraform_data" "plain" {
  for_each = { for name, on in local.versioned : name => on if !on }

  triggers_replace = each.key
}

moved {
  from = terraform_data.versioned["logs"]
  to   = terraform_data.plain["logs"]
}

resource "terraform_data" "versioned" {
  for_each = { for name, on in local.versioned : name => on if on }

  triggers_replace = each.key
}
