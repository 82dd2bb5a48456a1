removed {
  from = terraform_data.user

  lifecycle {
    destroy = false
  }
}
