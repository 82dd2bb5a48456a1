include "root" {
  path = find_in_parent_folders("root.hcl")
}

inputs = {
  name     = values.name
  first    = values.zones[0]
  optional = try(values.optional, "none")
  folder   = basename(get_terragrunt_dir())
  policies = fileset(get_terragrunt_dir(), "*.json")
  policy   = jsondecode(file("read.json"))
}
