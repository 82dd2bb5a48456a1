names = ["ann"]
