"""What a kiosk holds of the pushes. It is written in the same commit as the switch of story."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from kiosk.engine.bindings import Binding
from kiosk.fleet.push.store import Push
from kiosk.site.bindings.identity import enrol
from kiosk.site.bindings.store import keep_codes, lay
from kiosk.site.installs import InstallError, Installs
from kiosk.site.installs.state import StorySet, read_install_state
from kiosk.storage.store import write_setting

_HELD = "pushed"


class InstalledPush(BaseModel, frozen=True):
    format: Literal[1] = 1
    series: str = ""
    push: str = ""
    number: int = 0
    copies: tuple[str, ...] = ()
    """The set of stories that the push left. Any other was made by hand."""
    displaced: tuple[str, ...] = ()
    """The set of stories that it found."""
    laid: dict[str, list[Binding]] = {}
    """The bindings that pushes added, by their story's key. All others were made on site."""
    notes: tuple[str, ...] = ()
    before: InstalledPush | None = None
    declined_at: float | None = None
    """The time of a push that was older than an update by hand. The clock is asked only once."""


class PushInstaller:
    """Installs and undoes pushes. Its methods block, and raise `InstallError` or `StoreError`."""

    def __init__(self, installs: Installs) -> None:
        self._installs = installs

    def held(self) -> InstalledPush:
        try:
            return InstalledPush.model_validate(self._installs.store.setting(_HELD) or {})
        except ValueError:
            raise InstallError("The note of the last push is from a newer Wayside.") from None

    def join(self, series: str) -> InstalledPush:
        """Enters a series of pushes. What an older series left is then just what the kiosk had."""
        held = self.held()
        if held.series != series:
            held = InstalledPush(series=series, copies=held.copies, laid=held.laid)
            self._installs.store.set_setting(_HELD, held.model_dump())
        return held

    def decline(self, push: Push) -> None:
        held = self.held().model_copy(update={"declined_at": push.at})
        self._installs.store.set_setting(_HELD, held.model_dump())

    def install(
        self, push: Push, source: Path, bindings: Sequence[Binding] | None, turn: int
    ) -> None:
        """Switches to a push, unless the install state has moved on from `turn`."""
        held = self.held()
        update = self._installs.prepare(source, beside=push.beside)
        story = update.editions[0].story

        def along(database: sqlite3.Connection, story_set: StorySet) -> None:
            found, laid, notes = _still_at(database, turn), dict(held.laid), list[str]()
            keep_codes(database, push.kept_codes)
            if bindings is not None:
                key = enrol(database, story)
                laid[key], notes = lay(database, key, laid.get(key, ()), bindings)
            new = InstalledPush(
                series=held.series,
                push=push.id,
                number=push.number,
                copies=story_set.copies,
                displaced=found.copies,
                laid=laid,
                notes=tuple(notes),
                before=held.model_copy(update={"before": None}),
            )
            write_setting(database, _HELD, new.model_dump())

        self._installs.switch(update, how="Pushed", along=along)

    def go_back(
        self, to: InstalledPush, turn: int, *, to_own: bool = False, on_the_way: bool = False
    ) -> None:
        """Returns to the story before, and the pushed bindings of that time."""
        held = self.held()

        def along(database: sqlite3.Connection, story_set: StorySet) -> None:
            _still_at(database, turn)
            laid, notes = _lay_all(database, held.laid, to.laid)
            # What a step on the way leaves must not be taken for an update by hand.
            copies = story_set.copies if on_the_way else to.copies
            changes = {"laid": laid, "copies": copies, "notes": notes or to.notes}
            write_setting(database, _HELD, to.model_copy(update=changes).model_dump())

        self._installs.roll_back(to_own=to_own, along=along)


def _still_at(database: sqlite3.Connection, turn: int) -> StorySet:
    state = read_install_state(database)
    if state.turn != turn:
        raise InstallError("The story was changed by hand while the push was on its way.")
    return state.current


def _lay_all(
    database: sqlite3.Connection, now: Mapping[str, list[Binding]], then: dict[str, list[Binding]]
) -> tuple[dict[str, list[Binding]], tuple[str, ...]]:
    laid, notes = dict(then), []
    for key, former in now.items():
        if former != then.get(key):
            laid[key], clashes = lay(database, key, former, then.get(key, ()))
            notes += clashes
    return laid, tuple(notes)
