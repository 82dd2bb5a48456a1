data "null_data_source" "lookup" {
  inputs = { a = "p-read" }
}
