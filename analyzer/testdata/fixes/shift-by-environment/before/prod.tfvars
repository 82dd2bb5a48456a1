names = ["cy", "ann", "bob"]
