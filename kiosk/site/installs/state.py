"""Which copies are in use. It is one row of the store, so one commit switches the story."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Literal

from pydantic import TypeAdapter

from kiosk.package import PackageError
from kiosk.storage.files import in_words
from kiosk.storage.store import Store, StoreError, write_setting

_STORED_AS = "installs"
_ROW = "SELECT json FROM site WHERE name = ?"


class InstallError(Exception):
    """A refused install, backup or restore. Nothing has changed, and its text tells staff why."""


@contextmanager
def in_plain_words(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InstallError(f"{failure}: {in_words(error)}.") from error
    except (PackageError, StoreError) as error:
        raise InstallError(str(error)) from error


@dataclass(frozen=True)
class StorySet:
    """What a kiosk offers."""

    copies: tuple[str, ...] = ()
    with_own: bool = True
    """Whether the kiosk's own stories stay on the shelf, where no copy takes their place."""
    title: str = field(default="", compare=False)
    origin: str = field(default="From before any update", compare=False)
    """Tells staff one version from another."""


@dataclass(frozen=True)
class InstallState:
    current: StorySet = StorySet()
    other: StorySet | None = None
    """What a rollback switches to."""
    rolled_back: bool = False
    turn: int = 0
    """Counts the switches."""
    restores: int = 0
    format: Literal[1] = 1
    switched_at: float = field(default=0, compare=False)
    """By this kiosk's clock, so it tells only how long ago that was."""


_STATE = TypeAdapter(InstallState)


def install_state(store: Store) -> InstallState:
    """The stored state, or an empty one if the store cannot be read."""
    return _parsed(store.rows(_ROW, _STORED_AS))


def read_install_state(database: sqlite3.Connection) -> InstallState:
    return _parsed(database.execute(_ROW, (_STORED_AS,)).fetchall())


def write_install_state(database: sqlite3.Connection, state: InstallState) -> None:
    write_setting(database, _STORED_AS, asdict(state))


def _parsed(rows: list[tuple[str]]) -> InstallState:
    try:
        # Pydantic's own JSON reader refuses a file name that is not UTF-8.
        return _STATE.validate_python(json.loads(rows[0][0])) if rows else InstallState()
    except ValueError:
        raise InstallError("The list of installed stories is from a newer Wayside.") from None
