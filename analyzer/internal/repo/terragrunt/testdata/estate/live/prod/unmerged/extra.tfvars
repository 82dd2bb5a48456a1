sizes = { web = 2 }
