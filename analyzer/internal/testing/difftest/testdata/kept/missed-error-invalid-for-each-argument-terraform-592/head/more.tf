# The server_3 is shared by the whole team.
resource "terraform_data" "server_3" {
  input = "server_3"
}
