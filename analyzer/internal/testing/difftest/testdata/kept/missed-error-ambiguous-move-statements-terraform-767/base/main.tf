locals {
  needed = alltrue([var.features.enabled, (try(length(var.key_id), 0) > 0)])
}
