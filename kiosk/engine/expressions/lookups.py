"""The paths that are worked out when they are read, and that no `{set}` has written."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from kiosk.engine.state import world_variables
from kiosk.engine.values.dates import moment_of
from kiosk.engine.values.types import UNKNOWN, EveryRole, Value, array, item_of, tidy
from kiosk.rea.expressions import Expression

if TYPE_CHECKING:
    from kiosk.engine.vm.machine import Machine

Path = tuple[str, ...]
Provider = Callable[["Machine", Path], Value]

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SEASONS = ("winter", "spring", "summer", "autumn")


def provider_of(path: Path) -> Provider | None:
    return _PROVIDERS.get(path[:2]) or _PROVIDERS.get(path[:1])


def _into(value: Value, keys: Sequence[str]) -> Value:
    return reduce(item_of, keys, value)


def _among(facts: Mapping[str, Value], keys: Sequence[str]) -> Value:
    """Reads one of some facts, or with no key gives them all as an array."""
    return _into(facts.get(keys[0]), keys[1:]) if keys else array((), facts)


def _deck(machine: Machine, path: Path) -> Value:
    if len(path) < 3 or not (deck := machine.program.decks.get(path[2])):
        return None
    facts: dict[str, Value] = {"remaining": machine.remaining(deck), "size": len(deck.cards)}
    return _among(facts, path[3:])


def _card(machine: Machine, path: Path) -> Value:
    """Reads a card's property, unless the story has overwritten it with a variable."""
    card = machine.program.cards.get(path[2]) if len(path) > 3 else None
    if (
        not card
        or path[3] not in card.properties
        or ".".join(path) in machine.state.variables.values
    ):
        return None
    written = card.properties[path[3]]
    with machine.working_out(".".join(path[:4])):
        value = (
            machine.evaluate(written) if isinstance(written, Expression) else machine.fill(written)
        )
    return _into(value, path[4:])


def _reader(machine: Machine, path: Path) -> Value:
    state = machine.state
    match path[2:3]:
        case ("inventory" | "pocket",):
            return _into(array(state.bag), path[3:])
        case ("coins",):
            return _among({**state.wallet.coins(), "total": state.wallet.total}, path[3:])
        case ("coinNames",):
            return _among(state.wallet.names, path[3:])
    return None


def _story(machine: Machine, path: Path) -> Value:
    about, part = machine.program.about, machine.state.frames[0].routine
    parts = list(machine.program.parts.values())
    facts: dict[str, Value] = {
        "title": about.title,
        "version": about.version,
        "language": about.language,
        "chapter": machine.state.chapter,
        "progress": (parts.index(part) + machine.state.frames[0].index / len(part.code))
        / len(parts),
    }
    return _among(facts, path[2:])


def _location(machine: Machine, path: Path) -> Value:
    if not (fix := machine.sensors.current_fix()):
        return UNKNOWN
    if path[2:] == ("acc",):
        return UNKNOWN if fix.accuracy is None else fix.accuracy
    return _measured(machine, path) if path[2:] == ("alt",) else _into(fix.point, path[2:])


def _measured(machine: Machine, path: Path) -> Value:
    value = machine.sensors.measured(".".join(path[1:]))
    return UNKNOWN if value is None else tidy(value)


def of_a_named_thing(machine: Machine, path: Path) -> Value:
    """What stands under `story.<name>`, until it is set, for a zone, a meter and their like."""
    if len(path) == 4 and path[:2] == ("story", "world") and path[2] in machine.program.worlds:
        return world_variables.unwritten(machine, path[2], path[3])
    if len(path) != 3 or path[0] != "story":
        return None
    _, name, fact = path
    if name == "meter" and fact in machine.program.meters:
        return tidy(machine.program.meters[fact].start)
    if (name == "reign" and fact in ("length", "count")) or (
        name == "stress" and fact in machine.program.characters
    ):
        return 0
    if fact == "inside" and name in machine.program.places:
        return name in machine.state.zones and machine.state.zones[name].inside
    if fact == "state" and name in machine.program.machines:
        return machine.program.machines[name].initial
    if not (route := machine.program.routes.get(name)):
        return None
    done, total = len(machine.state.reached.intersection(route.waypoints)), len(route.waypoints)
    return {"done": done, "total": total, "complete": done == total}.get(fact)


def _time(machine: Machine, path: Path) -> Value:
    now, fix = machine.sensors.now, machine.sensors.fix
    southern = bool(fix and fix.point.latitude < 0)
    facts: dict[str, Value] = {
        "now": moment_of(now),
        "date": now.date().isoformat(),
        "weekday": _WEEKDAYS[now.weekday()],
        "season": _SEASONS[(now.month // 3 + 2 * southern) % 4],
        **{
            unit: getattr(now, unit)
            for unit in ("year", "month", "day", "hour", "minute", "second")
        },
    }
    return facts.get(path[2]) if path[2:] else facts["now"]


def _group(machine: Machine, path: Path) -> Value:
    roles, present = machine.program.roles, _readers_present(machine)
    role = _own_role(machine) or (EveryRole(tuple(roles)) if roles and not present else None)
    if path[2:] == ("role",):
        return role
    readers = [array((), facts) for facts in present] or [array((), {"role": role})]
    return _into(array((), {"size": len(readers), "readers": array(readers)}), path[2:])


def reader_count(machine: Machine) -> int:
    return len(_readers_present(machine)) or 1


def readers_in_role(machine: Machine, role: str) -> int:
    if present := _readers_present(machine):
        return sum(reader["role"] == role for reader in present)
    return int(_own_role(machine) in (None, role))


def _own_role(machine: Machine) -> str | None:
    has_first = machine.program.about.has_one_role and not _readers_present(machine)
    return machine.state.role or (next(iter(machine.program.roles), None) if has_first else None)


def _readers_present(machine: Machine) -> list[dict[str, Value]]:
    """Everyone in the group, or nobody for a reader who is alone."""
    membership, role = machine.state.membership, machine.state.role
    present = membership.expected.present if membership and not membership.apart else {}
    return [
        {
            "id": id,
            "name": each.name,
            "role": role if membership and id == membership.reader else each.role,
        }
        for id, each in present.items()
    ]


def _person(machine: Machine, path: Path) -> Value:
    membership = machine.state.membership
    facts: dict[str, Value] = (
        {"id": membership.reader, "name": membership.name} if membership else {}
    )
    return (facts | {"language": machine.program.about.language}).get(".".join(path[2:]))


_PROVIDERS: dict[Path, Provider] = {
    ("event",): lambda machine, path: _into(machine.frame.event.get(path[1]), path[2:]),
    ("story", "deck"): _deck,
    ("story", "card"): _card,
    ("story", "reader"): _reader,
    ("story", "meta"): _story,
    ("context", "story"): _story,
    ("context", "location"): _location,
    ("context", "time"): _time,
    ("context", "group"): _group,
    ("context", "device"): lambda machine, path: machine.sensors.has(path[-1]),
    ("context", "reader"): _person,
    ("context",): _measured,
}
