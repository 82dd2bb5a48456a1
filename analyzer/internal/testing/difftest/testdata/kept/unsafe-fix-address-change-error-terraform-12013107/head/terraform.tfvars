public = true

capacity = 3
