tenants = ["billing", "mail", "cron"]

domain = null
