#!/usr/bin/python3 -IS
"""Prints what the kiosk has stored, as JSON. It only reads, so it mends nothing."""

import hashlib
import json
import sqlite3
from pathlib import Path

DATA = Path("/var/lib/wayside")

database = sqlite3.connect(f"file:{DATA}/wayside.db?mode=ro", uri=True)
site = {name: json.loads(text) for name, text in database.execute("SELECT * FROM site")}
[story] = [DATA / "stories" / name for name in site["installs"]["current"]["copies"]]
files = {
    str(path.relative_to(story)): hashlib.sha256(path.read_bytes()).hexdigest()
    for path in story.rglob("*")
    if path.is_file()
}
codes = [code for (code,) in database.execute("SELECT value FROM bindings")]
damaged = [path.name for path in DATA.glob("*damaged*")]
print(json.dumps({"files": files, "pin": site["pin"], "codes": codes, "damaged": damaged}))
