label = "total: " + len(items)  # want "a string and the other a number"
age = input("Age? ")
adult = age >= 18  # want "a string and the other a number"
size = int(input("Size? "))
large = size > 9
text = "total: " + str(len(items))
