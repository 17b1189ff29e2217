if kind == "a" or "b":  # want "always true"
    run()
done = code == 1 or 2  # want "always true"
if kind != "a" or kind != "b":  # want "always true"
    run()
if kind == "a" and kind == "b":  # want "never true"
    run()
if "a" or "b" in text:  # want "always true"
    run()
if len(items) < 0:  # want "never true"
    run()
if kind == ("a" or "b"):  # want "first"
    run()

name = given or "anonymous"
word = count == 1 and "item" or "items"
if kind == "a" or kind == "b" or kind != "c" or other != "d":
    run()

outside = age < 0 and age > 120  # want "never true"
inside = age > 0 and age < 120
both = "a" and "b" in text  # want "only the last"
try:
    run()
except KeyError or IndexError:  # want "only the first of these classes"
    stop()

debug = bool(os.getenv("DEBUG", "false"))  # want "any text"
debug = bool(os.getenv("DEBUG", ""))
