from sqlalchemy import text

TABLE = "users"
ORDERS = {"new": "created DESC"}


def built(db, name: str):
    db.execute(f"SELECT * FROM users WHERE name = '{name}'")  # want "name"
    db.execute("SELECT * FROM users WHERE name = '%s'" % name)  # want "name"
    db.execute("DELETE FROM users WHERE name = '" + name + "'")  # want "name"
    db.execute("UPDATE users SET name = '{}'".format(name))  # want "name"
    db.execute(text(f"SELECT * FROM users WHERE id = {name}"))  # want "name"
    db.execute(f"SELECT * FROM users ORDER BY {name}")  # want advice "name"
    query = f"SELECT * FROM users WHERE name = '{name}'"  # want "name"
    db.execute(query)


def appended(db, name):
    query = "SELECT * FROM users WHERE 1 = 1"
    if name:
        query += f" AND name = '{name}'"  # want "name"
    db.execute(query)


def safe(db, ids, column, order, limit: int, runner):
    db.execute("SELECT * FROM users WHERE name = %s", (column,))
    db.execute(f"SELECT * FROM {TABLE} LIMIT {limit}")
    marks = ", ".join("?" for _ in ids)
    db.execute(f"SELECT * FROM users WHERE id IN ({marks})", ids)
    db.execute("SELECT * FROM users WHERE id IN (%s)" % ",".join("?" * len(ids)), ids)
    db.execute(f"SELECT * FROM users ORDER BY {ORDERS[order]}")
    if column not in ("name", "email"):
        raise ValueError(column)
    db.execute(f"SELECT {column} FROM users")
    clauses = ["1 = 1"]
    clauses.append("name = ?")
    db.execute("SELECT * FROM users WHERE " + " AND ".join(clauses))
    runner.execute(f"select a file for {order}")
    print(f"SELECT * FROM users WHERE id = {order}")


def in_join_case(db: sqlite3.Connection, names: list[str]) -> None:
    db.execute("DELETE FROM u WHERE n IN ('" + "','".join(names) + "')")  # want advice "SQL as text"


def values_case(db: sqlite3.Connection, a: str, b: str) -> None:
    db.execute(f"INSERT INTO u (a, b) VALUES ({a}, {b})")  # want advice "SQL as text"


Q = "SELECT * FROM u WHERE n = '{name}'"


def template_const_case(db: sqlite3.Connection, name: str) -> None:
    db.execute(Q.format(name=name))  # want "SQL as text"


def multi_case(db: sqlite3.Connection, name: str) -> None:
    db.execute(
        "SELECT * FROM u "  # want "SQL as text"
        f"WHERE n LIKE '%{name}%'"
    )


def clauses_case(db: sqlite3.Connection, filters: dict[str, str]) -> None:
    where = " AND ".join(f"{k} = '{v}'" for k, v in filters.items())  # want advice "SQL as text"
    db.execute("SELECT * FROM u WHERE " + where)


def dedent_case(db: sqlite3.Connection, name: str) -> None:
    q = textwrap.dedent(f"""  # want "SQL as text"
        SELECT * FROM u WHERE n = '{name}'
    """).strip()
    db.execute(q)


def return_case(name: str) -> str:
    return f"SELECT * FROM u WHERE n = '{name}'"  # want advice "SQL as text"


def pragma_case(db: sqlite3.Connection, t: str) -> None:
    db.execute(f"PRAGMA table_info({t})")  # want advice "SQL as text"


def kw_case(con: sqlite3.Connection, name: str) -> None:
    pd.read_sql(sql=f"SELECT * FROM u WHERE n = '{name}'", con=con)  # want "SQL as text"


COLS = {"a": "a", "b": "b"}


def quiet_cases(db: sqlite3.Connection, ids: list[int], k: str, desc: bool, cur) -> None:
    d = "DESC" if desc else "ASC"
    col = COLS.get(k, "a")
    db.execute(f"SELECT * FROM u ORDER BY {col} {d}")
    db.execute(f"SELECT * FROM u WHERE id IN ({', '.join(['?'] * len(ids))})", ids)
    db.execute("SELECT * FROM u WHERE id IN ({})".format(", ".join("?" * len(ids))), ids)
    db.execute("SELECT * FROM u WHERE id IN (" + ",".join(str(int(i)) for i in ids) + ")")
    db.execute("SELECT * FROM u WHERE id IN (" + ",".join(map(str, ids)) + ")")
    for t in ("a", "b"):
        db.execute(f"DELETE FROM {t}")
    cur.execute(sql.SQL("SELECT * FROM {}").format(sql.Identifier(k)))
    db.execute("SELECT * FROM u WHERE n LIKE ?", ("%" + k + "%",))
    q = "SELECT * FROM u WHERE 1=1"
    if k:
        q += " AND k = ?"
    db.execute(q, [k])


def vetted(db, columns, table, name):
    if not all(column in ALLOWED for column in columns):
        raise ValueError(columns)
    if table != "users" and table != "orders":
        raise ValueError(table)
    db.execute(f"SELECT {', '.join(columns)} FROM {table}")
    quoted = '"' + name.replace('"', '""') + '"'
    db.execute(f"SELECT * FROM {quoted}")


def configure(db, schema):
    db.execute("ALTER SESSION SET CURRENT_SCHEMA=%s" % schema)  # want advice "schema"


def update_known(db, fields):
    if fields.keys() - {"name", "email"}:
        raise ValueError(fields)
    sets = ", ".join(f"{key} = ?" for key in fields)
    db.execute(f"UPDATE users SET {sets}", list(fields.values()))
