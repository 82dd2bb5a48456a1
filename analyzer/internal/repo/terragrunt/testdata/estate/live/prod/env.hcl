locals {
  name = "prod"
}

inputs = {
  env_folder = basename(get_terragrunt_dir())
  original   = basename(get_original_terragrunt_dir())
  zones      = yamldecode(file("zones.yaml"))
}
