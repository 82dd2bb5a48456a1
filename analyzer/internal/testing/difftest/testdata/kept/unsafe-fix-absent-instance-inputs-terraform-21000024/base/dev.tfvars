teams = ["api", "mail", "jobs", "edge"]

monitored = true
