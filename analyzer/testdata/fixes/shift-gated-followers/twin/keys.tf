resource "terraform_data" "key" {
  count = length(terraform_data.user)

  triggers_replace = element(terraform_data.user[*].id, count.index)
}

import {
  to = terraform_data.user[0]
  id = "cy"
}
