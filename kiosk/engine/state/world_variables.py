"""What a story can read of its games, under `story.world.<id>`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kiosk.engine.state.step_log import GameEvent, Stage
from kiosk.engine.values.types import Value

if TYPE_CHECKING:
    from kiosk.engine.vm.machine import Machine
    from kiosk.worlds.game import Game

_UNPLAYED: dict[str, Value] = {"won": False, "gave_up": False, "turns": 0, "hp": 0}


def unwritten(machine: Machine, world: str, fact: str) -> Value:
    """What is worked out when it is read, and what stands before a first game."""
    if fact == "name":
        return machine.program.worlds[world].name
    if fact == "playing":
        return bool(machine.state.running_game(world))
    return 0 if fact in ("games", "wins") else _UNPLAYED.get(fact)


def count(machine: Machine, world: str, fact: str) -> int:
    """Reads one of a world's counters, where a story may have written anything."""
    value = machine.state.variables.get(f"story.world.{world}.{fact}")
    return value if isinstance(value, int) else 0


def note_start(machine: Machine, world: str) -> None:
    """Counts a game, and clears the last result, as the story may leave this one unfinished."""
    _write(machine, world, {**_UNPLAYED, "games": count(machine, world, "games") + 1})
    machine.step_log.games.append(GameEvent(world, "begun"))


def note_end(machine: Machine, world: str, game: Game, stage: Stage) -> None:
    facts: dict[str, Value] = {
        "won": stage == "won",
        "gave_up": stage == "gave up",
        "turns": game.state.turn,
        "hp": max(0, game.state.hp),
        "wins": count(machine, world, "wins") + (stage == "won"),
    }
    _write(machine, world, facts)
    machine.step_log.games.append(GameEvent(world, stage))
    machine.check_objectives()


def _write(machine: Machine, world: str, facts: dict[str, Value]) -> None:
    for fact, value in facts.items():
        machine.state.variables.set(f"story.world.{world}.{fact}", value)
