include {
  path   = find_in_parent_folders("root.hcl")
  expose = true
}

terraform {
  source = "../../..//modules/app"
}

inputs = {
  names   = toset(["b", "a"])
  tags    = { team = "web" }
  cleared = null
  exposed = include.locals.env.locals.name
  here    = path_relative_to_include()
  to_root = get_path_to_repo_root()
  in_repo = get_path_from_repo_root()
}
