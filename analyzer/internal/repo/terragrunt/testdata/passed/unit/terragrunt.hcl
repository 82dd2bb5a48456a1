terraform {
  source = "../module"

  extra_arguments "variables" {
    commands           = get_terraform_commands_that_need_vars()
    arguments          = ["-var", "from_flag=flag", "-var=flag_then_file=flag"]
    required_var_files = ["first.tfvars"]
    optional_var_files = ["${get_terragrunt_dir()}/second.tfvars", "${get_terragrunt_dir()}/absent.tfvars"]
    env_vars           = { TF_VAR_from_environment = "environment" }
  }
}

inputs = {
  untyped          = { names = ["a"] }
  text             = 1
  parsed           = "[\"a\", \"b\"]"
  anything         = toset(["b", "a"])
  cleared          = null
  from_file        = "input"
  from_flag        = "input"
  flag_then_file   = "input"
  from_environment = "input"
}
