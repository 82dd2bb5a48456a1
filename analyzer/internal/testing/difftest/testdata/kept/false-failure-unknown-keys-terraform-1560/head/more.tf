resource "terraform_data" "bucket_2" {
  count = 1

  input = "bucket_2-${count.index}"
}
