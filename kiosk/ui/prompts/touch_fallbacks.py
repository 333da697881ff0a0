"""Buttons that stand in for each kind of input."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial

from hardware.bus import Bus
from hardware.events import TriggerEvent
from kiosk.engine.commands import Arrive, Follow, TypeCode
from kiosk.engine.handlers import inputs
from kiosk.engine.view import NextWaypoint, Question, Trail, View, last_words
from kiosk.package.layout import things_among
from kiosk.rea.input_kinds import input_kind
from kiosk.rea.input_targets import card_for_thing
from kiosk.rea.program import spoken_name
from kiosk.ui.base.bar import Extra
from kiosk.ui.prompts.prompts import Prompts, PromptSheet, Where
from kiosk.ui.prompts.tally import tally_line
from kiosk.ui.prompts.trail import NOWHERE
from kiosk.ui.prompts.walk import WalkingPage, map_with_guide
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box, FadeIn, Parts, Size, column
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.keyboard import KeyboardSheet
from kiosk.visit.devices import Devices
from kiosk.visit.touch_fallbacks import presses
from kiosk.visit.visit import Visit

SOURCE = "touch"
HARDEST_SHAKE = 5


@dataclass
class TouchFallbacks:
    """Builds the prompts and the bar's buttons by which a finger does what a sensor would."""

    style: Style
    size: Size
    visit: Visit
    bus: Bus
    devices: Devices | None
    open_sheet: Callable[[Box], None]
    _: KW_ONLY
    may_claim_place: bool
    camera_at: Where | None = None
    nfc_at: Where | None = None
    is_covered: Callable[[], bool] = lambda: False

    def extras(self, view: View, *, is_prompting: bool = True) -> list[Extra]:
        """The bar's buttons: Scan, Map, and each touch fallback that is not in the prompt."""
        prompted = [way.words for way in self._prompted(view)] if is_prompting else []
        ways = [way for way in self._ways(view.listening_for) if way.words not in prompted]
        if "scan" in view.listening_for:
            code = self._code().words
            ways = [replace(way, pinned=True) if way.words == code else way for way in ways]
            if self._prompts.works("scan"):
                # Typing a code is one step on, under the viewfinder.
                scan = Extra("camera", self.style.tr("Scan"), self._open_viewfinder, pinned=True)
                ways = [scan, *(way for way in ways if way.words != code)]
        if "vision" in view.listening_for and self._prompts.works("vision") and self._things():
            look = Extra("eye", self.style.tr("Show a thing"), self._open_thing_viewfinder)
            ways.insert(0, replace(look, pinned="scan" not in view.listening_for))
        trail = self._trail()
        if self._claimable(trail) and not (_waypoint(trail) and len(trail.places) == 1):
            claim = Extra("place", self.style.tr("I am at…"), self._open_places)
            ways += [claim] * (claim.words not in prompted)
        if trail.chart or (trail.goal and trail.goal.is_nearest):
            is_on_trail = bool(trail.goal or (view.find and view.find.stop))
            ways.append(Extra("map", self.style.tr("Map"), self._open_map, pinned=is_on_trail))
        return ways

    def prompt(self, view: View, width: float) -> Box | None:
        """The answer panel's prompt: what the story asks for, and its touch fallback."""
        if not _is_stopped(view):
            return None
        style, kind = self.style, view.asks_for
        prompts = replace(self._prompts, is_covered=self.is_covered)
        buttons = partial(self._prompt_buttons, view)
        is_beside_page = style.metrics.wide and not style.metrics.cramped
        height = self.size[1] * (0.74 if is_beside_page else 0.46)
        room = width, height - min(len(view.choices) * style.metrics.touch, height / 2)
        if kind == "location":
            guide = prompts.guide(self._trail_to_somewhere, width)
            return column([guide, *buttons(width)], style.metrics.gap, centred=True)
        if kind == "time":
            return prompts.plain("wait", style.tr("Wait a little…"), room, buttons)
        if kind and input_kind(kind).prompt:
            return prompts.asking_for(kind, room, buttons)
        icon = "spark" if self._prompted(view) else "wait"
        return prompts.plain(icon, style.tr("The story is waiting…"), room, buttons)

    def walking_page(
        self, view: View, room: Size, hint: Parts, others: Parts, beside_zoom: Parts
    ) -> FadeIn:
        """The walking screen, with the story's hint over the compass and its `others` under."""

        def directions(width: float) -> list[Box]:
            tally, has_room = self._trail().tally, not self.style.metrics.cramped
            return [
                *([tally_line(self.style, tally, width)] if tally.total > 1 and has_room else []),
                *hint(width),
                self._prompts.guide(self._trail_to_somewhere, width),
                *others(width),
                *self._prompt_buttons(view, width),
            ]

        return WalkingPage(self.style, room, self._trail, directions, beside_zoom)

    @property
    def _prompts(self) -> Prompts:
        device_at = {"scan": self.camera_at, "vision": self.camera_at, "nfc": self.nfc_at}
        return Prompts(self.style, self.devices, device_at)

    def _prompt_buttons(self, view: View, width: float) -> list[Box]:
        ways = self._prompted(view)
        main = len(ways) == 1 and not self._prompts.works(view.asks_for or "")
        return self._buttons(ways, width, main=main)

    def _prompted(self, view: View) -> list[Extra]:
        """The prompt's fallbacks: of the kind awaited, or else of every kind that is heard."""
        if not _is_stopped(view) or view.awaiting == "time":
            return []
        if view.asks_for == "location":
            skip = partial(self.visit.send, Follow(inputs.SKIP.label, at=view.step))
            past = [Extra("next", self.style.tr("Skip this stop"), skip)]
            return self._arrival() + past * (inputs.SKIP in view.links)
        if view.awaiting or view.waiting == "world":
            return self._ways([view.awaiting] if view.awaiting else view.listening_for)
        if view.asks_for == "vision":
            return self._of_kind("vision")
        # Beside choices, the room is better spent on the viewfinder.
        return [] if self._prompts.works("scan") else [self._code()]

    def _ways(self, kinds: Iterable[str]) -> list[Extra]:
        every = (each for kind in sorted(kinds) for each in self._of_kind(kind))
        return list({each.words: each for each in every}.values())

    def _of_kind(self, kind: str) -> list[Extra]:
        record = input_kind(kind)
        if record.has_label:
            return [self._code()]
        if record.touch:
            icon, words = record.touch[0], self.style.translations.gettext(record.touch[1])
            if record.has_value:
                return [self._typing(icon, words, partial(self._publish, kind))]
            details = {"intensity": HARDEST_SHAKE} if kind == "shake" else {}
            return [Extra(icon, words, partial(self._publish, kind, "", **details))]
        if kind == "vision" and self._things():
            return [Extra("cards", self.style.tr("Choose from a list"), self._open_things)]
        if kind == "tilt":
            return self._tilts()
        return [] if kind == "location" else self._stand_ins(kind)

    def _tilts(self) -> list[Extra]:
        style, handlers = self.style, self.visit.story.program.handlers.get(("tilt", None), ())
        ways = {
            "north": ("up", style.tr("Tilt forward")),
            "south": ("down", style.tr("Tilt back")),
            "east": ("right", style.tr("Tilt right")),
            "west": ("left", style.tr("Tilt left")),
        }
        wanted = [each.value for each in handlers] or [None]
        directions = [each if each and each in ways else "north" for each in wanted]
        return [Extra(*ways[each], partial(self._publish, "tilt", each)) for each in directions]

    def _stand_ins(self, kind: str) -> list[Extra]:
        """Fallbacks for a button or a site's own device, whose values may be secret."""
        style, ways = self.style, []
        name = style.tr("Press the button") if kind == "button" else spoken_name(kind).capitalize()
        for value in presses(self.visit.story.program, kind, self.visit.bindings):
            if value == "":
                ways.append(Extra("spark", name, partial(self._publish, kind, "")))
            elif value and kind == "button":
                words = style.tr("Press “{name}”").format(name=value.replace("_", " "))
                ways.append(Extra("spark", words, partial(self._publish, kind, value)))
            else:
                words = style.tr("Type for “{name}”").format(name=spoken_name(kind))
                ways.append(self._typing("keyboard", words, partial(self._publish, kind)))
        return ways

    def _code(self) -> Extra:
        asked = self.style.tr("Type the code printed on the label or tag")
        words = self.style.tr("Type a code")
        return self._typing("keyboard", words, self._send_code, asked, digits=True)

    def _send_code(self, code: str) -> None:
        """Sends a typed code to the story, unless it is a visitor's token."""
        if not self.bus.is_filtered(TriggerEvent("scan", code)):
            self.visit.send(TypeCode(code))

    def _typing(
        self,
        icon: str,
        words: str,
        send: Callable[[str], object],
        asked: str = "",
        *,
        digits: bool = False,
    ) -> Extra:
        def open_keyboard() -> None:
            question = Question("action", placeholder=words)
            prompt = asked or last_words(self.visit.view)
            self.open_sheet(
                KeyboardSheet(
                    self.style,
                    self.size,
                    question,
                    prompt,
                    lambda text: text and send(text),
                    for_code=digits,
                )
            )

        return Extra(icon, words, open_keyboard)

    def _publish(self, kind: str, value: str, **details: float) -> None:
        """Publishes an input on the bus, so that the fence treats it as it would a device's."""
        self.bus.publish(TriggerEvent(kind, value, SOURCE, self.bus.clock(), details))

    def _trail(self) -> Trail:
        return self.visit.trail() or NOWHERE

    def _trail_to_somewhere(self) -> Trail:
        """The trail, with a nameless goal where a `{wait}` for a position gives it none."""
        trail = self._trail()
        return replace(trail, goal=trail.goal or NextWaypoint("", None, None, None))

    def _claimable(self, trail: Trail) -> tuple[str, ...]:
        return trail.places if self.may_claim_place else ()

    def _arrival(self) -> list[Extra]:
        trail = self._trail()
        if not (places := self._claimable(trail)):
            return []
        if not _waypoint(trail):
            return [Extra("place", self.style.tr("I am at…"), self._open_places)]
        arrive = partial(self.visit.send, Arrive(places[0], at=self.visit.view.step))
        return [Extra("place", self.style.tr("I am here"), arrive)]

    def _buttons(self, ways: Sequence[Extra], width: float, *, main: bool = False) -> list[Box]:
        button = partial(PushButton, self.style, weight="main" if main else "plain", width=width)
        return [button(way.words, way.action, icon=way.icon, final=True) for way in ways]

    def _open(self, title: str, fill: Callable[[Size], Box]) -> None:
        self.open_sheet(PromptSheet(self.style, self.size, title, fill))

    def _open_viewfinder(self) -> None:
        self._open(
            self.style.tr("Scan"),
            lambda room: self._prompts.asking_for(
                "scan", room, partial(self._buttons, [self._code()])
            ),
        )

    def _things(self) -> dict[str, str | None]:
        """The id of the card of each thing that the story or staff have named for our camera."""
        story, devices = self.visit.story, self.devices
        things: dict[str, str | None] = {}
        for thing in things_among(story.package.file_names):
            card = card_for_thing(story.program, thing)
            things[thing] = card.id if card else None
        # The values of a site's own recogniser may be secrets, which have to be typed.
        if devices and devices.adapter_for("vision") is not devices.recogniser:
            return things
        return things | {b.value: b.card for b in self.visit.bindings if b.kind == "vision"}

    def _open_thing_viewfinder(self) -> None:
        buttons = partial(self._buttons, self._of_kind("vision"))
        self._open(
            self.style.tr("Show a thing"),
            lambda room: self._prompts.asking_for("vision", room, buttons),
        )

    def _open_things(self) -> None:
        by_name = {}
        for thing, card_id in self._things().items():
            card = self.visit.card(card_id) if card_id else None
            by_name[card.name if card and card.is_named else spoken_name(thing)] = thing
        ways = [
            Extra("eye", name, partial(self._publish, "vision", thing))
            for name, thing in sorted(by_name.items())
        ]
        self._open(
            self.style.tr("What have you found?"),
            lambda room: column(self._buttons(ways, room[0]), self.style.metrics.gap),
        )

    def _open_map(self) -> None:
        guide = partial(self._prompts.guide, self._trail)
        self._open(self.style.tr("Map"), partial(map_with_guide, self.style, self._trail, guide))

    def _open_places(self) -> None:
        ways = [
            Extra(
                "place",
                self.visit.reading.stop_name(place),
                partial(self.visit.send, Arrive(place)),
            )
            for place in self._trail().places
        ]
        self._open(
            self.style.tr("Where are you?"),
            lambda room: column(self._buttons(ways, room[0]), self.style.metrics.gap),
        )


def _is_stopped(view: View) -> bool:
    return bool(view.asks_for) or view.waiting == "world"


def _waypoint(trail: Trail) -> NextWaypoint | None:
    return trail.goal if trail.goal and not trail.goal.is_nearest else None
