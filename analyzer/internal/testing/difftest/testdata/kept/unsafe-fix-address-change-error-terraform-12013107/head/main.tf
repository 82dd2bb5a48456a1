locals {
  switched_on = ((try(length(var.domain), 0) > 0) && (var.public == true))
  needed      = !(!(var.capacity > 0) || !var.public_2)
}

module "alarm" {
  source = "./modules/alarm"
  count  = !local.switched_on ? 0 : 1

  prefix  = "alarm"
  managed = local.needed
  on      = (var.capacity >= 2)
}
