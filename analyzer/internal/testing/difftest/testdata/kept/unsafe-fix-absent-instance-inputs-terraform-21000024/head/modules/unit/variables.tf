variable "items" {
  type = list(string)
}
