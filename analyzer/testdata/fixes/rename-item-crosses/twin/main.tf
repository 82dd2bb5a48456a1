variable "versioned" {
  type    = bool
  default = false
}

locals {
  versioned = { assets = var.versioned, logs = true }
}

resource "terraform_data" "plain" {
  for_each = { for name, on in local.versioned : name => on if !on }

  triggers_replace = each.key
}

resource "terraform_data" "versioned" {
  for_each = { for name, on in local.versioned : name => on if on }

  triggers_replace = each.key
}
