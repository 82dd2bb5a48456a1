from_file      = "first"
flag_then_file = "first"
