variable "create" {
  type = bool
}
