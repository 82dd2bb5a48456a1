tenants = [
  { name = "api", size = 1, public = true },
  { name = "mail", size = 2, public = true },
  { name = "eu-west", size = 3, public = true },
]

tier = "dedicated"
