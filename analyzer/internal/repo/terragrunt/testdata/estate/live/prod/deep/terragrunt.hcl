include "root" {
  path           = find_in_parent_folders("root.hcl")
  merge_strategy = "deep"
}

include "app" {
  path           = "../../../common/app.hcl"
  merge_strategy = "deep"
  expose         = true
}

inputs = {
  names    = ["unit"]
  tags     = { team = "web", owner = "", nested = { b = 2, list = [2] } }
  enabled  = false
  replicas = 0
  cleared  = null
  size     = include.app.locals.size
  theirs   = include.app.inputs.suffix
  named    = path_relative_to_include("root")
}
