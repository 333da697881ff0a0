"""The short codes that this site's stories have had. A label outlasts the version that made it."""

import sqlite3
from collections.abc import Sequence
from typing import Any

from kiosk.rea.labels import ShortCode
from kiosk.storage.key_values import read_setting, write_setting
from kiosk.storage.store import Store

_STORED_AS = "kept_codes"
_MOST = 20_000


def kept_codes(store: Store) -> list[ShortCode]:
    """The short codes that this site's stories have had, newest first. Labels outlast them."""
    return _parsed(store.setting(_STORED_AS))


def keep_codes(database: sqlite3.Connection, codes: Sequence[ShortCode]) -> None:
    before = _parsed(read_setting(database, _STORED_AS))
    if (after := list(dict.fromkeys([*codes, *before]))[:_MOST]) != before:
        write_setting(database, _STORED_AS, after)


def _parsed(rows: Any) -> list[ShortCode]:
    return [ShortCode(*row) for row in rows or ()]
