dependency "network" {
  config_path  = "../shallow"
  skip_outputs = true
  mock_outputs = { id = "mock" }
}

inputs = {
  names   = ["a", dependency.network.outputs.id]
  network = try(dependency.network.outputs.id, "none")
  user    = get_env("UNSET_VARIABLE", "nobody")
  folder  = upper(get_terragrunt_dir())
  plain   = "known"
}
