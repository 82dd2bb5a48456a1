moved {
  from = terraform_data.former_role
  to   = terraform_data.role
}
