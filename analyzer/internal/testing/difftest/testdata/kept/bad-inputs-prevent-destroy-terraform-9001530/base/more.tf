resource "terraform_data" "bucket_2" {
  input = {
    name = "bucket_2"
    link = module.topic_2[*].id
  }
}
