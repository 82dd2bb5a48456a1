resource "terraform_data" "queue" {
  count = length(var.sites)

  triggers_replace = ["queue-${element(var.sites, count.index).name}"]
  input = {
    name = "queue-${element(var.sites, count.index).name}"
    size = element(var.sites[*].size, count.index)
  }
}
