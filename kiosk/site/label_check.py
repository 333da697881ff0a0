"""The opening round: a story's labels, tags and places, ticked off as staff come to them."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from hardware.events import Arrival, Delivery, Measurement, TriggerEvent
from kiosk.engine import Reading
from kiosk.engine.bindings import Bindings
from kiosk.engine.handlers.zones import is_inside
from kiosk.engine.state.model import Zone
from kiosk.engine.state.sensors import LastFix
from kiosk.engine.values.geometry import Point, Shape
from kiosk.package.layout import things_among
from kiosk.package.story import Story
from kiosk.rea.input_kinds import LABELLED
from kiosk.rea.input_targets import InputTarget, card_for_thing
from kiosk.rea.labels import labels_of
from kiosk.rea.program import Program, spoken_name
from kiosk.site.bindings.names import card_name, described, noun, quoted, written
from kiosk.storage.store import Store

FORMAT = 1
MOST_STRAYS = 20
MOST_STORIES = 20
_STORED_AS = "round"


@dataclass(frozen=True)
class CheckItem:
    kind: str
    value: str
    name: str
    detail: str
    targets: tuple[InputTarget, ...] = ()
    """Those of a story's own label, which may take other values too."""
    area: Shape | None = None

    @property
    def key(self) -> str:
        return f"{self.kind} {self.value}"


@dataclass(frozen=True)
class CheckProgress:
    ticked: frozenset[str] = frozenset()
    by_hand: frozenset[str] = frozenset()
    """Those of the ticked that no device saw."""
    began: datetime | None = None
    last_full: datetime | None = None


def check_items(
    program: Program, bindings: Bindings, now: datetime, things: Iterable[str] = ()
) -> list[CheckItem]:
    """The story's own labels, tags, things and places, and then what staff have bound."""
    stops = []
    for label in labels_of(program):
        card = program.cards.get(label.name)
        detail = f"{noun(label.kind).capitalize()} {quoted(label.value)}, short code {label.code}"
        name = card_name(card) if card else label.value
        stops.append(CheckItem(label.kind, label.value, name, detail, label.targets))
    for thing in things:
        card = card_for_thing(program, thing)
        name = card_name(card) if card else spoken_name(thing)
        stops.append(CheckItem("vision", thing, name, f"Thing {quoted(thing)}"))
    for name, area in Reading.start(program, 0, now).areas().items():
        detail = "Place" if area else "Place that is known only as the story runs"
        stops.append(CheckItem("location", name, spoken_name(name), detail, area=area))
    for binding in bindings.within(program):
        area = bindings.places.get(binding.value) if binding.kind == "location" else None
        name, detail = card_name(program.cards[binding.card]), f"Bound {described(binding)}"
        if area or binding.kind != "location":
            stops.append(CheckItem(binding.kind, binding.value, name, detail, area=area))
    # A binding outranks a label of the same value.
    return list({stop.key: stop for stop in stops}.values())


class LabelCheck:
    """One story's opening round. Making one blocks, as does `save`. No stray code is stored."""

    def __init__(self, store: Store, story: Story, bindings: Bindings, now: datetime) -> None:
        self._store, self._story = store, story.package.id
        self._saving = threading.Lock()
        self._fix: LastFix | None = None
        self.bindings = bindings.within(story.program)
        things = things_among(story.package.file_names)
        self.stops = check_items(story.program, bindings, now, things)
        self.strays: list[str] = []
        """In words, the latest first."""
        self.progress = _progress(_stored(store).get(self._story))
        today = now.astimezone().date()
        began, last_full = self.progress.began, self.progress.last_full
        if began and last_full and began <= last_full and last_full.date() != today:
            self.start_again()

    @property
    def missing(self) -> list[CheckItem]:
        return [stop for stop in self.stops if stop.key not in self.progress.ticked]

    def on_arrival(self, arrival: Arrival, now: datetime) -> CheckItem | str | None:
        """Ticks off and returns the input's item, or words for a code that belongs to nothing."""
        match arrival:
            case Delivery(event) if stop := self._stop_for(event):
                self.tick(stop, now)
                return stop
            case Delivery(event) if event.kind in LABELLED:
                shown = quoted(written(event.kind, event.value))
                stray = f"{noun(event.kind).capitalize()} {shown}"
                self.strays = list(dict.fromkeys([stray, *self.strays]))[:MOST_STRAYS]
                return stray
            case Measurement("location", {"lat": latitude, "lng": longitude} as values):
                self._fix = fix = LastFix(Point(latitude, longitude), values.get("acc"), 0)
                reached = [
                    stop for stop in self.missing if stop.area and is_inside(Zone(stop.area), fix)
                ]
                for stop in reached:
                    self.tick(stop, now)
                return next(iter(reached), None)
        return None

    def metres_to(self, stop: CheckItem) -> float | None:
        return max(0, stop.area.outside_by(self._fix.point)) if stop.area and self._fix else None

    def tick(self, stop: CheckItem, now: datetime, *, by_hand: bool = False) -> None:
        before, is_last = self.progress, self.missing == [stop]
        self.progress = CheckProgress(
            before.ticked | {stop.key},
            before.by_hand | {stop.key} if by_hand else before.by_hand - {stop.key},
            before.began or now,
            now if is_last else before.last_full,
        )

    def start_again(self) -> None:
        self.progress, self.strays = CheckProgress(last_full=self.progress.last_full), []

    def save(self) -> None:
        """Stores the ticks, from any thread. Raises `StoreError`."""
        with self._saving:
            others = [each for each in _stored(self._store).items() if each[0] != self._story]
            stories = dict([*others, (self._story, _record(self.progress))][-MOST_STORIES:])
            self._store.set_setting(_STORED_AS, {"format": FORMAT, "stories": stories})

    def _stop_for(self, event: TriggerEvent) -> CheckItem | None:
        stops = [stop for stop in self.stops if stop.kind == event.kind]
        if binding := self.bindings.find(event.kind, event.value, event.details):
            return next((stop for stop in stops if stop.value == binding.value), None)
        if event.kind == "vision":
            return next((stop for stop in stops if stop.value == event.value), None)
        values = self.bindings.bare(event.kind, event.value), event.value
        claims = (
            (_claim(stop, target, value), stop)
            for value in values
            for stop in stops
            for target in stop.targets
            if target.fits(value)
        )
        return max(claims, key=lambda each: each[0], default=(None, None))[1]


def _claim(stop: CheckItem, target: InputTarget, value: str) -> tuple[float, ...]:
    """Ranks an item for a value: its own label first, and then as the story would send it."""
    is_own = value.casefold() == stop.value.casefold()
    priority = target.card.priority if target.card else 0
    return is_own, not target.takes_anything, target.role, priority


def _stored(store: Store) -> dict[str, Any]:
    match store.setting(_STORED_AS):
        case {"format": version, "stories": dict(stories)} if version == FORMAT:
            return stories
    return {}


def _record(progress: CheckProgress) -> dict[str, Any]:
    return {
        "ticked": sorted(progress.ticked),
        "by_hand": sorted(progress.by_hand),
        "began": progress.began and progress.began.isoformat(),
        "last_full": progress.last_full and progress.last_full.isoformat(),
    }


def _progress(record: Any) -> CheckProgress:
    try:
        began, last_full = (
            datetime.fromisoformat(record[key]).astimezone() if record[key] else None
            for key in ("began", "last_full")
        )
        ticked, by_hand = (frozenset(map(str, record[key])) for key in ("ticked", "by_hand"))
    except (TypeError, KeyError, ValueError):
        return CheckProgress()
    return CheckProgress(ticked, by_hand, began, last_full)
