variable "items" {
  type = set(string)
}
