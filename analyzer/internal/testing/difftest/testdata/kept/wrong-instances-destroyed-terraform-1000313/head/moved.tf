moved {
  from = module.gateway
  to   = module.primary[10]
}
