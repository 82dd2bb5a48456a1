zones = ["api", "db", "cron", "web"]
