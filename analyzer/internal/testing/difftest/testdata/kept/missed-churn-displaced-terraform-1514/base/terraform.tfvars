sites = [
  { name = "search", size = 1, public = true },
  { name = "node9", size = 2 },
  { name = "auth", size = 3 },
  { name = "cron", size = 2, public = true },
]
