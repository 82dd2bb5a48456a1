tenants = [
  { name = "edge", size = 3, public = true },
  { name = "zürich", size = 3, public = true },
]
