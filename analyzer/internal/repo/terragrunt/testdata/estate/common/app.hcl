terraform {
  source = "${get_repo_root()}/modules//app"
}

locals {
  size = "small"
}

inputs = {
  suffix = "common"
  names  = ["common"]
  from   = path_relative_to_include()
}
