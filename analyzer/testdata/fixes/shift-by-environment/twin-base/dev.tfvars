names = ["bob"]
