zones = ["web", "auth"]

replicas_2 = 2
