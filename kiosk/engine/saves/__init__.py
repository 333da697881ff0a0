"""Saves: a reading as plain JSON data, and back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from kiosk.engine.saves.codecs import finite
from kiosk.engine.saves.state import load_history, load_state
from kiosk.engine.saves.writer import StateWriter, json_object
from kiosk.engine.state.model import ReadingState
from kiosk.engine.state.sensors import SensorState
from kiosk.rea.program import Program
from kiosk.rea.source import Position

FORMAT = 1

_SAMPLED_LINES = 16


class SaveError(Exception):
    """A save that cannot be resumed. The message is one line for whoever tried."""


@dataclass
class Snapshot:
    """All that a save holds, as the engine's own objects."""

    state: ReadingState
    sensors: SensorState
    step: int
    history: list[ReadingState] = field(default_factory=list)
    lost: list[Position] = field(default_factory=list)
    """Where it resumes instead, for each place in the save that the story no longer has."""
    language: str | None = None
    """That of its pages, if the story had translations."""


@dataclass(frozen=True)
class WrittenSave:
    """A save whose large members are JSON text already."""

    heading: Mapping[str, Any]
    state: str
    undo: str

    def as_text(self, **more: object) -> str:
        """The whole save, with any members that its host adds."""
        return json_object({**self.heading, **more}, {"state": self.state, "undo": self.undo})

    def as_data(self) -> dict[str, Any]:
        data: dict[str, Any] = json.loads(self.as_text())
        return data


def write(program: Program, snapshot: Snapshot, writer: StateWriter) -> WrittenSave:
    heading = {
        "format": FORMAT,
        "story": {
            "id": program.about.id,
            "version": program.about.version,
            "lines": program.line_hashes[:_SAMPLED_LINES],
        },
        "step": snapshot.step,
        "now": snapshot.sensors.now.isoformat(),
        "elapsed": snapshot.sensors.elapsed,
        "jumped": snapshot.sensors.jumped,
        "history": [],
    } | ({"language": program.about.language} if program.passages else {})
    return WrittenSave(heading, *writer.write(snapshot.state, snapshot.history))


def load(program: Program, save: object) -> Snapshot:
    if not isinstance(save, Mapping) or not isinstance(save.get("format"), int):
        raise SaveError("this is not a Wayside save")
    if save["format"] > FORMAT:
        raise SaveError(f"the save is in format {save['format']}, from a newer Wayside")
    try:
        _check_story(program, **save["story"])
        lost: list[Position] = []
        return Snapshot(
            load_state(program, save["state"], lost),
            SensorState(
                datetime.fromisoformat(save["now"]), finite(save["elapsed"]), finite(save["jumped"])
            ),
            int(save["step"]),
            load_history(program, save),
            lost,
            save.get("language"),
        )
    except SaveError:
        raise
    except Exception as error:  # Whatever is wrong with the data, the answer is the same.
        raise SaveError("the save is damaged") from error


def _check_story(program: Program, id: str, version: str, lines: list[int]) -> None:
    """Refuses another story's save. With no id, a story is known by its unedited lines."""
    about = program.about
    still_there = len(set(lines).intersection(program.line_hashes))
    if id != about.id if id and about.id else still_there * 3 < len(lines):
        raise SaveError("the save is of another story")
    if version and about.version and _major(version) != _major(about.version):
        raise SaveError(
            f"the save is of version {version!r}, and the story is now {about.version!r}"
        )


def _major(version: str) -> str:
    return version.lstrip("vV").partition(".")[0]
