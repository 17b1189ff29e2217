logger.info("login %s %s", user, password)  # want "written to the log"
logger.debug(f"key {settings.api_key}")  # want "written to the log"
logger.info("password changed: %s", bool(password))
print("Your new password:", password)
