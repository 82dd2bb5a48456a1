module "role_2" {
  source   = "./modules/role_2"
  for_each = { for n in var.targets : upper(n) => n }

  prefix    = "${var.prefix}-role_2-${each.value}"
  on        = var.managed
  managed_3 = (var.managed_2 && var.on_2)
}
