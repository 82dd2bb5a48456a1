variable "untyped" {}
variable "text" { type = string }
variable "parsed" { type = list(string) }
variable "anything" { type = any }
variable "cleared" { default = "default" }
variable "from_file" {}
variable "from_flag" {}
variable "flag_then_file" {}
variable "from_environment" {}

output "all" {
  value = {
    untyped          = var.untyped
    text             = var.text
    parsed           = var.parsed
    anything         = var.anything
    cleared          = var.cleared
    from_file        = var.from_file
    from_flag        = var.from_flag
    flag_then_file   = var.flag_then_file
    from_environment = var.from_environment
  }
}
