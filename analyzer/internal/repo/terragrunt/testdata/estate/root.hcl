locals {
  env    = read_terragrunt_config(find_in_parent_folders("env.hcl"))
  absent = read_terragrunt_config(find_in_parent_folders("absent.hcl", "none.hcl"), { locals = { tier = "none" } })
}

generate "variables" {
  path      = "generated.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    variable "env" {
      default = "${local.env.locals.name}"
    }
  EOT
}

inputs = merge(local.env.inputs, {
  env        = local.env.locals.name
  tier       = local.absent.locals.tier
  key        = "${path_relative_to_include()}/terraform.tfstate"
  back       = path_relative_from_include()
  unit       = basename(get_terragrunt_dir())
  note       = file("note.txt")
  parent     = trimspace(file("${get_parent_terragrunt_dir()}/note.txt"))
  names      = ["root"]
  tags       = { owner = "platform", nested = { a = 1, list = [1] } }
  enabled    = true
  replicas   = 3
  suffix     = "root"
  cleared    = "root"
  other_kind = ["root"]
})
