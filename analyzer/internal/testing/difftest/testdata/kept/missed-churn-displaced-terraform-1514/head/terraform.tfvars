sites = [
  { name = "node9", size = 2 },
  { name = "auth", size = 3 },
  { name = "cron", size = 2, public = true },
  { name = "eu-west", size = 2, public = true },
]
