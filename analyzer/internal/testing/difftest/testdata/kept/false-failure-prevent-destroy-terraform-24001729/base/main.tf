locals {
  services = yamldecode(file("${path.module}/services.yaml"))
  needed   = ((terraform.workspace != "staging") && !var.enabled)
  needed_2 = (var.enabled && (terraform.workspace != "staging"))
  unused   = "id:${one(module.unit.this[*].id)}"
}

resource "terraform_data" "user" {
  triggers_replace = {
    name = "user"
  }
}
