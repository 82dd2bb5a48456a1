from_file = "second"
