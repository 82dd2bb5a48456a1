moved {
  from = terraform_data.old_2
  to   = terraform_data.older_2
}

moved {
  from = terraform_data.older_2
  to   = terraform_data.old_2
}
