sites = [
  "edge",
  "db",
]
