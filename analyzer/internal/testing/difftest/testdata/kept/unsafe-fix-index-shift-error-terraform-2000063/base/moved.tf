moved {
  from = terraform_data.former_gateway
  to   = terraform_data.gateway
}
