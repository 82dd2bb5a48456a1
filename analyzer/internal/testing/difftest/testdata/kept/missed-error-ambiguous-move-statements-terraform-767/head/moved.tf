moved {
  from = terraform_data.old
  to   = terraform_data.alarm
}

moved {
  from = terraform_data.older
  to   = terraform_data.alarm
}
