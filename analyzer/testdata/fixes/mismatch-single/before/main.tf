resource "terraform_data" "registry" {
  input = "images"
}

output "registry" {
  value = terraform_data.registry[0].id
}
