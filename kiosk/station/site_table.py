"""The store's settings, from inside a transaction."""

import json
import sqlite3
from typing import Any


def read_setting(database: sqlite3.Connection, name: str) -> Any:
    row = database.execute("SELECT json FROM site WHERE name = ?", (name,)).fetchone()
    return row and json.loads(row[0])


def write_setting(database: sqlite3.Connection, name: str, value: object) -> None:
    database.execute("REPLACE INTO site VALUES (?, ?)", (name, json.dumps(value)))
