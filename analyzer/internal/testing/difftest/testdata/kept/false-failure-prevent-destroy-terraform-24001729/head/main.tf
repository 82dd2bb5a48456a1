locals {
  services = yamldecode(file("${path.module}/services.yaml"))
  needed   = ((terraform.workspace != "staging") && !var.enabled)
  needed_2 = (var.enabled && (terraform.workspace != "staging"))
  unused   = "id:${one(module.unit.this[*].id)}"
  quotas   = { "EDGE" = { most = 1 }, "DB" = { most = 2 } }
}

resource "terraform_data" "user" {
  triggers_replace = {
    name = "user"
  }
}
