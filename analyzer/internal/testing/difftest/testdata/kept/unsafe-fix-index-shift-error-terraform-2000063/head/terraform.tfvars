tier = "shared"
