moved {
  from = terraform_data.record[0]
  to   = terraform_data.record["edge"]
}

moved {
  from = terraform_data.record[1]
  to   = terraform_data.record["crons"]
}

moved {
  from = terraform_data.record[2]
  to   = terraform_data.record["mail"]
}
