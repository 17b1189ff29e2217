import os

os.chmod(path, 0o777)  # want "every user"
os.chmod(path, 0o666)  # want "every user"
os.chmod(path, 0o644)
os.chmod(path, 0o1777)
os.makedirs(path, 0o777)

os.chmod(path, stat.S_IRWXU | stat.S_IRWXO)  # want "every user"
os.chmod(path, mode & ~stat.S_IWOTH)
