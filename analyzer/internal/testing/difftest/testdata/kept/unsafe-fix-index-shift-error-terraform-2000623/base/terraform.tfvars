tier = "dedicated"
