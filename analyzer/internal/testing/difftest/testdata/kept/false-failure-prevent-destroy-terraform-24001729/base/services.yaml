auth: {"size": 2, "public": true}
edge: {"size": 3, "public": false}
cron: {"size": 1, "public": true}
