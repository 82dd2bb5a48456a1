sites = [
  { name = "web", size = 3, public = true },
  { name = "mail", size = 2, public = true },
  { name = "node9", size = 1, public = true },
  { name = "node10", size = 2, public = true },
]
