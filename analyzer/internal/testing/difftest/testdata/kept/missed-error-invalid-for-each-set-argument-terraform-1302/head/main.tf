locals {
  computed = toset([length(compact([data.null_data_source.lookup.outputs["a"], "b"])), 443])
}

resource "null_resource" "volume" {
  for_each = local.computed

  triggers = {
    name = "volume"
  }
}
