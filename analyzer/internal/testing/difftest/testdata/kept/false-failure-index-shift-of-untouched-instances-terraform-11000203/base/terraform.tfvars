zones = ["search", "web", "auth"]

replicas_2 = 2
