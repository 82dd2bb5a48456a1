inputs = values
