moved {
  from = terraform_data.cache_2s
  to   = terraform_data.cache_2
}

moved {
  from = terraform_data.cache_2[0]
  to   = terraform_data.cache_2s
}
