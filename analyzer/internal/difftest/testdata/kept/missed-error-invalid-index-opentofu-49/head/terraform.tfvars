capacity = 3
