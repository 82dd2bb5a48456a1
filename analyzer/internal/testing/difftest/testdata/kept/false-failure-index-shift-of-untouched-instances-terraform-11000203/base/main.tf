module "record" {
  source   = "./modules/record"
  for_each = { for i, n in var.zones : "${i}-${n}" => n }

  prefix   = "record-${each.value}"
  copies_3 = var.replicas_2
}
