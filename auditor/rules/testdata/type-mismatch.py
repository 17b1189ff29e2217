label = "total: " + len(items)  # want "a string and the other a number"
age = input("Age? ")
adult = age >= 18  # want "a string and the other a number"
size = int(input("Size? "))
large = size > 9
text = "total: " + str(len(items))

line = "%s has %d in %s" % (name, n)  # want "takes 3 values"
line = "%s is %-*d%% done" % (name, width, n)
raise "no name"  # want "no exception"
