"""The built-in functions. Each is given the machine, the named arguments, and then the rest."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from hashlib import blake2b
from typing import TYPE_CHECKING

from kiosk.engine.expressions.lookups import reader_count, readers_in_role
from kiosk.engine.values import dates, localisation
from kiosk.engine.values.geometry import Point, Shape, on_globe
from kiosk.engine.values.localisation import Named
from kiosk.engine.values.operators import contains, matches, shape
from kiosk.engine.values.shared_items import SharedItems
from kiosk.engine.values.types import (
    Array,
    FaultError,
    Value,
    array,
    bounded,
    changed,
    equal,
    number,
    show,
    storable,
    tidy,
    to_number,
)
from kiosk.rea import limits
from kiosk.rea.syntax.lexical import identifier, split_tags
from kiosk.worlds.rng import Rng

if TYPE_CHECKING:
    from kiosk.engine.vm.machine import Machine

Function = Callable[..., Value]

READ_NO_ITEMS = frozenset({"append", "length"})
"""The functions that take no longer for a long array, and so are not charged for its size."""

_SNAPSHOT = "snapshot:"
_DICE = re.compile(r"([0-9]{0,3})d([0-9]{1,6})(adv|dis|k[hl][0-9]{1,3})?([-+][0-9]{1,9})?")


def _as_array(value: Value) -> Array:
    if value is not None and not isinstance(value, Array):
        raise FaultError
    return array() if value is None else value


def _items(value: Value) -> list[Value]:
    return list(_as_array(value).items)


def _append(machine: Machine, _: Named, values: Value, item: Value) -> Value:
    """Copies an array at its first `append` of a step, so what that costs is the same each time."""
    old, item = _as_array(values), storable(item)
    items = old.items
    if not (isinstance(items, SharedItems) and items.can_grow(machine.budget)):
        machine.budget.spend(old.size // 4)
        items = SharedItems(list(items), owner=machine.budget)
    return changed(old, items.grown(item), old.named, gained=[item])


def _remove(values: Value, item: Value) -> Value:
    old = _as_array(values)
    index = next((i for i, held in enumerate(old.items) if equal(held, item)), None)
    if index is None:
        return old
    items = list(old.items)
    lost = items.pop(index)
    return changed(old, tuple(items), old.named, lost=[lost])


def _slice(values: Value, start: Value, end: Value = None) -> Value:
    part = slice(int(number(start)), None if end is None else int(number(end)))
    if isinstance(values, str):
        return values[part]
    old = _as_array(values)
    items = list(old.items)
    kept, items[part] = tuple(items[part]), []
    if len(kept) < len(items):
        return array(kept)
    return changed(old, kept, {}, lost=[*items, *old.named.values()])


def _sort(values: Value) -> Value:
    items = _items(values)
    return array(
        sorted(items, key=number if all(isinstance(i, int | float) for i in items) else show)
    )


def _replace(text: Value, old: Value, new: Value) -> Value:
    most = limits.STRING_LENGTH // max(1, len(show(new))) + 1
    return bounded(show(text).replace(show(old), show(new), most)) if show(old) else show(text)


def _join(values: Value, between: Value = ", ") -> Value:
    most = limits.STRING_LENGTH // max(1, len(show(between))) + 2
    return bounded(show(between).join(map(show, _items(values)[:most])))


def _split(text: Value, between: Value = " ") -> Value:
    return array(show(text).split(show(between)) if show(between) else show(text))


def _round(value: Value, digits: Value = 0) -> Value:
    amount, places = number(value), int(number(digits))
    if not places:
        return tidy(math.floor(amount + 0.5))
    scaled = Decimal(repr(amount)).scaleb(places := min(15, max(-15, places)))
    return tidy(float(scaled.to_integral_value(ROUND_HALF_UP).scaleb(-places)))


def _extreme(choose: Callable[..., float]) -> Function:
    def apply(*values: Value) -> Value:
        spread = values[0].items if isinstance(values[0], Array) else values
        return choose(map(number, spread), default=None)

    return apply


def _point(latitude: Value, longitude: Value) -> Value:
    if not on_globe(number(latitude), number(longitude)):
        raise FaultError("eval/coordinate-out-of-range")
    return Point(number(latitude), number(longitude))


def _of_points(kind: str) -> Function:
    def apply(*values: Value) -> Value:
        points = [value for value in values if isinstance(value, Point)]
        if len(points) < len(values):
            raise FaultError
        closes_itself = kind == "area" and len(points) > 3 and points[0] == points[-1]
        return shape(kind, *(points[:-1] if closes_itself else points))

    return apply


def _round_about(kind: str) -> Function:
    def apply(middle: Value, metres: Value) -> Value:
        if not isinstance(middle, Point | Shape) or number(metres) < 0:
            raise FaultError
        return shape(kind, middle, radius=number(metres))

    return apply


_OF_VALUES: dict[str, Function] = {
    "length": lambda value: len(value) if isinstance(value, Array) else len(show(value)),
    "upper": lambda text: bounded(show(text).upper()),
    "lower": lambda text: bounded(show(text).lower()),
    "trim": lambda text: show(text).strip(),
    "contains": lambda whole, part: (
        part is not None and show(part) in whole
        if isinstance(whole, str)
        else contains(whole, part)
    ),
    "replace": _replace,
    "split": _split,
    "join": _join,
    "abs": lambda value: abs(number(value)),
    "min": _extreme(min),
    "max": _extreme(max),
    "round": _round,
    "floor": lambda value: tidy(math.floor(number(value))),
    "ceil": lambda value: tidy(math.ceil(number(value))),
    "clamp": lambda value, low, high: min(max(number(value), number(low)), number(high)),
    "remove": _remove,
    "sort": _sort,
    "slice": _slice,
    "number": to_number,
    "string": lambda value: bounded(show(value)),
    "boolean": bool,
    "integer": lambda value: tidy(int(number(value))),
    "duration": dates.parse_duration,
    "@": _point,
    "path": _of_points("path"),
    "area": _of_points("area"),
    "circle": _round_about("circle"),
    "buffer": _round_about("buffer"),
}

_OF_THE_CLOCK: dict[str, Function] = {
    "today": lambda now: now.date().isoformat(),
    "datetime": lambda now, value: dates.parse_moment(value, now),
    "parseDate": lambda now, value: dates.milliseconds_of(value, now),
    "dayOfWeek": lambda now, value: dates.instant_of(value, now).isoweekday() % 7,
    "dateAdd": dates.add,
    "dateDiff": dates.difference,
    "between": dates.between,
}


def _random(machine: Machine, _: Named, low: Value, high: Value) -> Value:
    least, most = sorted((number(low), number(high)))
    return tidy(
        machine.state.rng.between(math.ceil(least), max(math.ceil(least), math.floor(most)))
    )


def _dice(machine: Machine, _: Named, notation: Value) -> Value:
    match = _DICE.fullmatch("".join(show(notation).lower().split()))
    if not match or not int(match[2]):
        raise FaultError
    count, keep = int(match[1] or 1), match[3] or ""
    if keep in ("adv", "dis"):
        count, keep = count * 2, f"k{'h' if keep == 'adv' else 'l'}{count}"
    machine.budget.spend(count)
    rolls = [machine.state.rng.between(1, int(match[2])) for _ in range(count)]
    kept = sorted(rolls, reverse=keep.startswith("kh"))[: int(keep[2:] or count)]
    return sum(kept) + int(match[4] or 0)


def _seed(machine: Machine, _: Named, seed: Value) -> None:
    machine.state.rng = Rng(int(number(seed)))


def _snapshot(machine: Machine, _: Named) -> Value:
    """A mark of the variables, the Bag and the wallet. Earlier marks are no part of it."""
    state = machine.state
    values = sorted((path, repr(value)) for path, value in state.variables.values.items())
    kept = [each for each in values if not each[1].startswith(f"'{_SNAPSHOT}")]
    machine.budget.spend(len(values))
    marked = repr((kept, sorted(state.bag.items()), state.wallet.total))
    return _SNAPSHOT + blake2b(marked.encode(errors="replace"), digest_size=8).hexdigest()


def _eligible(machine: Machine, named: Named, deck: Value) -> Value:
    with machine.working_out(f"eligible:{show(deck)}"):
        cards = machine.selector.eligible(_id(deck), split_tags(show(named.get("tags"))))
    return array(card.id for card in cards)


def _within(machine: Machine, _: Named, point: Value, area: Value) -> Value:
    if isinstance(area, str):
        written = machine.program.places.get(_id(area))
        with machine.working_out(f"place:{area}"):
            area = machine.evaluate(written) if written else None
    return isinstance(area, Point | Shape) and matches(point, area)


def _elapsed(machine: Machine, _: Named, *since: Value) -> Value:
    if not since:
        return int(machine.sensors.elapsed)
    sensors, (start,) = machine.sensors, since
    if start is None:
        return round(sensors.elapsed * 1000)
    if isinstance(start, int | float):
        return tidy(sensors.steady_milliseconds - start)
    return dates.difference(sensors.now, dates.moment_of(sensors.now), start)


def _visit_count(machine: Machine, _: Named, anchor: Value) -> int:
    return int(machine.state.anchor_counts.get(_id(anchor).removeprefix("#"), 0))


def _formatting(*, date: bool, time: bool) -> Function:
    def apply(machine: Machine, named: Named, value: Value, style: Value = None) -> Value:
        instant = dates.instant_of(value, machine.sensors.now)
        style = style or named.get("style")
        return localisation.format_instant(_language(machine), instant, style, date=date, time=time)

    return apply


def _id(value: Value) -> str:
    return identifier(show(value))


def _language(machine: Machine) -> str:
    return machine.program.about.language


def _of_values(function: Function) -> Function:
    return lambda _, __, *values: function(*values)


def _of_the_clock(function: Function) -> Function:
    return lambda machine, _, *values: function(machine.sensors.now, *values)


FUNCTIONS: dict[str, Function] = {
    **{name: _of_values(function) for name, function in _OF_VALUES.items()},
    **{name: _of_the_clock(function) for name, function in _OF_THE_CLOCK.items()},
    "[]": lambda machine, named, *items: array(map(machine.assume, items), named),
    "append": _append,
    "random": _random,
    "shuffle": lambda machine, _, values: array(machine.state.rng.shuffled(_items(values))),
    "dice": _dice,
    "seed": _seed,
    "snapshot": _snapshot,
    "visited": lambda machine, named, anchor: _visit_count(machine, named, anchor) > 0,
    "visit_count": _visit_count,
    "turns": lambda machine, _: machine.state.turns,
    "now": lambda machine, _: machine.sensors.steady_milliseconds,
    "elapsed": _elapsed,
    "choice_count": lambda machine, _: sum(bool(option.label) for option in machine.frame.options),
    "drawn": lambda machine, _, card: _id(card) in machine.state.drawn,
    "achieved": lambda machine, _, objective: _id(objective) in machine.state.achieved,
    "held": lambda machine, _, card: _id(card) in machine.state.bag,
    "eligible": _eligible,
    "within": _within,
    "has": lambda machine, _, feature: machine.sensors.has(show(feature)),
    "reader_count": lambda machine, _: reader_count(machine),
    "readers_in_role": lambda machine, _, role: readers_in_role(machine, show(role)),
    "select": lambda _, forms, value: localisation.select(value, forms),
    "plural": lambda machine, forms, count: localisation.plural(_language(machine), count, forms),
    "ordinal": lambda machine, forms, place: localisation.ordinal(_language(machine), place, forms),
    "formatNumber": lambda machine, options, value, language=None: localisation.format_number(
        show(language) or _language(machine), value, options
    ),
    "formatDate": _formatting(date=True, time=False),
    "formatTime": _formatting(date=False, time=True),
    "formatDateTime": _formatting(date=True, time=True),
    "calendar": lambda machine, names, date: localisation.calendar_name(
        dates.instant_of(date, machine.sensors.now), names
    ),
}
