"""The states that undo can return to, as JSON.

What grows with the reading is written only as it differs from the next state, so ten steps of
undo do not make a save ten times as long.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kiosk.engine.saves.state import dump_changes, load_state, with_changes
from kiosk.engine.state.model import ReadingState
from kiosk.rea.program import Program


@dataclass
class UndoState:
    """A state that undo can return to. It never changes, so it is seldom encoded again."""

    state: ReadingState
    _dumped: tuple[ReadingState, dict[str, Any]] | None = None

    def dump_before(self, later: "UndoState") -> dict[str, Any]:
        if not self._dumped or self._dumped[0] is not later.state:
            self._dumped = later.state, dump_changes(self.state, later.state)
        return self._dumped[1]


def dump_history(history: Sequence[UndoState], present: ReadingState) -> list[dict[str, Any]]:
    """The earliest first."""
    earlier = map(UndoState.dump_before, history, history[1:])
    return [*earlier, dump_changes(history[-1].state, present)] if history else []


def load_history(program: Program, save: Mapping[str, Any]) -> list[UndoState]:
    """Older saves have whole states, under `history`."""
    states = [*save["history"], *reversed([*_steps_back(save)])]
    return [UndoState(load_state(program, state, [])) for state in states]


def _steps_back(save: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    state = save["state"]
    for changes in reversed(save.get("undo", ())):
        yield (state := with_changes(state, changes))
