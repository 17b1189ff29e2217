if size > 1:
    small()
elif size > 0:
    large()
elif size > 1:  # want "earlier"
    huge()

if read():
    first()
elif read():
    second()

try:
    run()
except Exception:
    general()
except ValueError:  # want "earlier"
    specific()

try:
    run()
except OSError:
    general()
except FileNotFoundError:  # want "earlier"
    specific()
except Exception:
    general()
except KeyboardInterrupt:
    stop()

def grade(score):
    if score >= 60:
        return "pass"
    if score >= 90:  # want "takes all of these values"
        return "top"
    if score >= 30:
        return "low"
    elif score > 30:  # want "takes all of these values"
        return "middling"
    return "none"


def sign(n):
    if n > 0:
        show(n)
    if n > 10:
        return 1
    if n >= 10:
        return 0
