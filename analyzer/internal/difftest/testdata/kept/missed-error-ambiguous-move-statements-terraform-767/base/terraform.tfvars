features = {}
