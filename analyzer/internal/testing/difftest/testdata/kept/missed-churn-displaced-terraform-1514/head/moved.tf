moved {
  from = terraform_data.queue[1]
  to   = terraform_data.queue["auth"]
}

moved {
  from = terraform_data.queue[3]
  to   = terraform_data.queue["eu-west"]
}

moved {
  from = terraform_data.record[1]
  to   = terraform_data.record["auth"]
}

moved {
  from = terraform_data.record[3]
  to   = terraform_data.record["eu-west"]
}
