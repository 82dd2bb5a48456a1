resource "terraform_data" "subnet" {
  input = {
    name = "${var.prefix}-subnet"
    link = [for k in ["db"] : terraform_data.gateway[k].id]
  }

  lifecycle {
    precondition {
      condition     = path.module != ""
      error_message = "It is needed."
    }
  }
}
