unit "app" {
  source = "${get_repo_root()}/catalog/units/app"
  path   = "app"
  values = { name = "${values.name}-app", zones = keys(values.sizes) }
}

unit "queue" {
  source = "${get_repo_root()}/catalog/units/queue"
  path   = "queue"
  values = { names = [values.name] }
}
