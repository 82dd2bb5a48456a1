removed {
  from = terraform_data.record_3

  lifecycle {
    destroy = false
  }
}
