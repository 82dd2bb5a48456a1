services = {
  "search" = { size = 1, public = true },
  "cron"   = { size = 3 },
  "node9"  = { size = 3 },
  "zürich" = { size = 1, public = true },
}
