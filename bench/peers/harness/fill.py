"""Fills a stopped server's rooms.db with copies of its rooms. Usage: fill.py DATABASE ROOMS"""

import os
import random
import sqlite3
import sys

CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
ID_LENGTH = 12

# What differs in a copy, by column.
CHANGES = {
    "serial": "NULL",
    "id": "copy.id",
    "room_id": "copy.id",
    "player_id": f"copy.id || substr(original.player_id, {ID_LENGTH + 1})",
    "room_create_time": "copy.create_time",
    # As in an old room. Otherwise the notifier would start on a backlog of them all.
    "notice_time": "NULL",
}
# The copies' results come before the feed's first number, so that new ones still get the next.
RESULT_CHANGES = CHANGES | {"number": "-row_number() OVER ()"}


def random_ids(count: int) -> list[str]:
    """In order, so that each index is written once from end to end."""
    letters = random.randbytes(count * ID_LENGTH).translate(CROCKFORD.encode() * 8).decode()
    return sorted(letters[at : at + ID_LENGTH] for at in range(0, len(letters), ID_LENGTH))


def plan_copies(db: sqlite3.Connection, total: int) -> None:
    originals = [id for (id,) in db.execute("SELECT id FROM rooms")]
    (earliest,) = db.execute("SELECT min(room_create_time) FROM seats").fetchone()
    ids = random_ids(max(0, total - len(originals)))
    db.execute("CREATE TEMP TABLE copy (id TEXT, original_id TEXT, create_time INTEGER)")
    db.executemany(
        "INSERT INTO copy VALUES (?, ?, ?)",
        ((id, originals[n % len(originals)], earliest - total + n) for n, id in enumerate(ids)),
    )


def copy_rows(db: sqlite3.Connection, table: str) -> None:
    columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])]
    key = "id" if table == "rooms" else "room_id"
    if key not in columns:
        return
    changes = RESULT_CHANGES if table == "results" else CHANGES
    values = ", ".join(changes.get(column, f"original.{column}") for column in columns)
    # Set apart, or SQLite would gather all the new rows before it wrote the first.
    db.execute(f"CREATE TEMP TABLE original AS SELECT * FROM {table}")
    db.execute(f"CREATE INDEX temp.original_by_room ON original ({key})")
    db.execute(
        f"INSERT INTO {table} SELECT {values} "
        f"FROM copy CROSS JOIN original ON original.{key} = copy.original_id"
    )
    db.execute("DROP TABLE original")


def fill(path: str, total: int) -> None:
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript("PRAGMA journal_mode = OFF; PRAGMA temp_store = MEMORY; BEGIN")
    plan_copies(db, total)
    for (table,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
        copy_rows(db, table)
    db.commit()
    db.executescript("PRAGMA journal_mode = WAL")
    db.close()
    # Or the server's first flushes would wait behind these pages.
    with open(path, "rb") as file:
        os.fsync(file)


if __name__ == "__main__":
    fill(sys.argv[1], int(sys.argv[2]))
