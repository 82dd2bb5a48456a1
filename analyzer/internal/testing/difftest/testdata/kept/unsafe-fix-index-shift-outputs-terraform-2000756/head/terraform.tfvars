tenants = [
  { name = "edge", size = 3, public = true },
  { name = "search", size = 3 },
  { name = "zürich", size = 3, public = true },
]
