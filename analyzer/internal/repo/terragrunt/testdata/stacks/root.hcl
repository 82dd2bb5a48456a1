inputs = {
  key    = path_relative_to_include()
  region = read_terragrunt_config(find_in_parent_folders("region.hcl")).locals.region
}
