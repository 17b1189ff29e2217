import sqlite3
import threading

__all__ = ("find")  # want "no tuple"
KINDS: tuple[str, ...] = ("book")  # want "no tuple"
HOSTS = ("localhost")  # want advice "no tuple"
TITLE = ("A long title")


def find(db, title: str, shelf_id, params, thing, role, char):
    db.execute("SELECT 1 FROM books WHERE title = ?", (title))  # want "no tuple"
    db.execute("SELECT 1 FROM books WHERE shelf = ?", (shelf_id))  # want "no tuple"
    db.execute("SELECT 1 FROM books WHERE shelf = ?", (thing))  # want advice "no tuple"
    db.execute("SELECT 1 FROM books WHERE title = ?", (title,))
    db.execute("SELECT 1 FROM books WHERE title = ?", (params))
    threading.Thread(target=print, args=(title))  # want "no tuple"
    threading.Thread(target=print, args=(params))
    if role in ("admin"):  # want "no tuple"
        return thing in HOSTS
    if thing not in ("book"):  # want advice "no tuple"
        return char in ("aeiou")
    return (title)


def kinds() -> tuple[str, ...]:
    return ("book")  # want "no tuple"

def by_email(db, email):
    params = (email)  # want "no tuple"
    return db.execute("SELECT id FROM users WHERE email = ?", params)
