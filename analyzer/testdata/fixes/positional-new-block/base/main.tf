variable "names" {
  type    = list(string)
  default = ["ann", "bob"]
}
