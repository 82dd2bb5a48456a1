locals {
  switched_on = ((try(length(var.domain), 0) > 0) && (var.public == true))
}

module "alarm" {
  source = "./modules/alarm"
  count  = !local.switched_on ? 0 : 1

  prefix = "alarm"
}
