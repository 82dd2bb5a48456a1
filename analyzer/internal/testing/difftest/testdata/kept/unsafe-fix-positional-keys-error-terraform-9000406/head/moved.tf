moved {
  from = terraform_data.alarm["app/api"]
  to   = terraform_data.alarm[0]
}

moved {
  from = terraform_data.alarm["app/db"]
  to   = terraform_data.alarm[1]
}

moved {
  from = terraform_data.alarm["app/cron"]
  to   = terraform_data.alarm[2]
}

moved {
  from = terraform_data.alarm["app/web"]
  to   = terraform_data.alarm[3]
}
