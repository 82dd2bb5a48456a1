resource "terraform_data" "bucket_2" {
  input = {
    name = "bucket_2"
    link = can(module.topic_2[0]) ? module.topic_2[0].id : null
  }
}
