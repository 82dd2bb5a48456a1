include "root" {
  path           = find_in_parent_folders("root.hcl")
  merge_strategy = "no_merge"
  expose         = true
}

locals {
  last  = "${local.first}-2"
  first = "1"
  other = read_terragrunt_config("../several/terragrunt.hcl")
}

inputs = {
  env     = include.root.inputs.env
  last    = local.last
  other   = local.other.inputs.suffix
  source  = basename(local.other.terraform.source)
  vars    = jsondecode(read_tfvars_file("extra.tfvars"))
  files   = fileset(get_terragrunt_dir(), "*.tfvars")
  exists  = fileexists("${get_repo_root()}/note.txt")
  keyed   = { for name in ["a", "b"] : name => upper(name) }
  greeted = templatefile("greeting.tmpl", { name = "you" })
  with    = [get_terraform_commands_that_need_vars(), get_terraform_commands_that_need_input(), get_terraform_commands_that_need_locking(), get_terraform_commands_that_need_parallelism()]
}
