"""What an update does to the bindings."""

import sqlite3
from collections.abc import Sequence

from kiosk.engine.bindings import bindable
from kiosk.station.library import Edition
from kiosk.station.store import Store


def orphans(store: Store, replaced: Sequence[Edition], new: Sequence[Edition]) -> list[str]:
    """The bindings that would have no card. They are kept, so a rollback finds them whole."""
    cards = {each.story.package.id: _cards(each) for each in new}
    if renamed := _renamed(replaced, new):
        cards[renamed] = _cards(new[0])
    query = "SELECT kind, value, card FROM bindings WHERE story = ? ORDER BY card, kind, value"
    return [
        f"{card} ({kind} {value})"
        for story in dict.fromkeys(each.story.package.id for each in (*replaced, *new))
        for kind, value, card in store.rows(query, story)
        if card not in cards.get(story, ())
    ]


def carry_over(
    database: sqlite3.Connection, replaced: Sequence[Edition], new: Sequence[Edition]
) -> None:
    if renamed := _renamed(replaced, new):
        rows = database.execute("SELECT * FROM bindings WHERE story = ?", (renamed,)).fetchall()
        story, cards = new[0].story.package.id, _cards(new[0])
        if any(card in cards for _, _, _, card, *_ in rows):
            marks = ", ".join("?" * len(rows[0]))
            carried = [(story, *rest) for _, *rest in rows]
            database.executemany(f"REPLACE INTO bindings VALUES ({marks})", carried)


def _renamed(replaced: Sequence[Edition], new: Sequence[Edition]) -> str | None:
    """A story with no id goes by its file's name, and `mill-2.rea` is likely still `mill.rea`."""
    if len(replaced) != 1 or len(new) != 1:
        return None
    old = replaced[0].story.package
    return None if old.declared_id or old.id == new[0].story.package.id else old.id


def _cards(edition: Edition) -> set[str]:
    return {target.id for target in bindable(edition.story.program)}
