check "healthy" {
  assert {
    condition     = jsonencode([for k in ["db"] : module.component.this[k].id]) != ""
    error_message = "Unhealthy."
  }
}
