module "primary" {
  source = "./modules/gateway"
  count  = length([for on in [(var.capacity > 0)] : on if on])

  prefix   = "gateway"
  copies_2 = var.replicas
}
