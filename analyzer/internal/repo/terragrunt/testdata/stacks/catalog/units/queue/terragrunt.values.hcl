names = ["default"]
retry = 3
