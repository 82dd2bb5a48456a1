apps = ["auth", "db"]

zones = ["api", "node10", "db", "node9"]
