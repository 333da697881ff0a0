"""The store's settings and visits, from inside a transaction."""

import json
import sqlite3
from typing import Any

from kiosk.storage.checksums import checksum


def read_setting(database: sqlite3.Connection, name: str) -> Any:
    row = database.execute("SELECT json FROM site WHERE name = ?", (name,)).fetchone()
    return row and json.loads(row[0])


def write_setting(database: sqlite3.Connection, name: str, value: object) -> None:
    database.execute("REPLACE INTO site VALUES (?, ?)", (name, json.dumps(value)))


def read_visit(database: sqlite3.Connection, story: str) -> object | None:
    row = database.execute("SELECT save, checksum FROM visits WHERE story = ?", (story,)).fetchone()
    if row and checksum(story, row[0]) != row[1]:
        raise sqlite3.DatabaseError("it is damaged")
    return json.loads(row[0]) if row else None


def write_visit(database: sqlite3.Connection, story: str, save: object) -> None:
    text = json.dumps(save, separators=(",", ":"))
    database.execute("REPLACE INTO visits VALUES (?, ?, ?)", (story, text, checksum(story, text)))
