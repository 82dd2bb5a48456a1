moved {
  from = terraform_data.former_role_3
  to   = terraform_data.role_3
}
