"""Show something, and see which card it wakes and what would stop it."""

from collections.abc import Iterable, Iterator
from functools import partial

from hardware.events import Arrival, Measurement, TriggerEvent
from kiosk.engine.bindings import Binding
from kiosk.engine.commands import Input
from kiosk.engine.values.geometry import Point
from kiosk.rea.input_kinds import LABELLED, input_kind
from kiosk.site.bindings.dry_run import DryRun, hindrances, places_by_nearness, try_out
from kiosk.site.bindings.names import described, noun, quoted, titled
from kiosk.site.bindings.rules import cards_of
from kiosk.ui.staff.base.reasons import summary
from kiosk.ui.staff.base.sensors import listen_button
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.bindings.model import BindingsModel
from kiosk.ui.staff.bindings.sensing import SensingPage, asking
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.visit.devices import phrases_for


class DryRunPage(SensingPage):
    """Shows what an input would wake, and warns if it is not the `expected` binding."""

    title = "Test"

    def __init__(self, model: BindingsModel, expected: Binding | None = None) -> None:
        kinds = {*LABELLED, *(binding.kind for binding in model.listed)}
        kinds |= model.staff.story.program.input_kinds & {"vision"}
        super().__init__(model, frozenset({expected.kind} if expected else kinds))
        self._expected = expected
        self._dry_run: DryRun | None = None
        self._here: Point | None = None
        self._inside: set[str] = set()

    def shown(self) -> None:
        super().shown()
        # A phrase is heard as it will be in a visit, where only the story's are listened for.
        phrases = phrases_for(self.staff.story.program, self.model.bindings)
        self.staff.devices.want_for_staff(self.wants, phrases)

    def on_arrival(self, arrival: Arrival) -> None:
        super().on_arrival(arrival)
        if isinstance(arrival, Measurement) and arrival.kind == "location":
            self._here = Point(arrival.values["lat"], arrival.values["lng"])
            inside = [name for metres, name in self._places() if metres <= 0]
            if entered := [name for name in inside if name not in self._inside]:
                self.take(TriggerEvent("location", entered[0]))
            self._inside = set(inside)

    def take(self, event: TriggerEvent) -> None:
        signal = Input(event.kind, event.value, details=event.details)
        job = partial(try_out, self.staff.story, self.model.bindings, signal, self._here)
        self.staff.run("Testing…", job, self._show)

    def refuse(self, why: str) -> None:
        self._dry_run = None
        super().refuse(why)

    def watch(self) -> object:
        return super().watch(), self._way()

    def build(self, w: Widgets) -> Iterable[Box]:
        kind = self._expected.kind if self._expected else "scan"
        if self._dry_run:
            yield from self._result(w, self._dry_run)
        else:
            if self.refusal:
                yield w.banner(self.refusal, "bad")
            anything = "Tap a tag, show a code, say a phrase or walk to a place."
            yield asking(w, (self._expected and input_kind(kind).test) or anything)
        if self._expected and (trouble := self.trouble(kind)):
            yield w.banner(trouble, "warning")
        if way := self._way():
            yield w.note(way)
        if not self._dry_run:
            yield self.picture(w, kind)

    def actions(self, w: Widgets) -> Iterable[Box]:
        if "listen" in self.wants:
            yield from listen_button(w, self.staff.devices, main=False)
        if self._dry_run:
            yield w.button("Clear", partial(self._show, None), icon="again")
        if expected := self._expected:
            pretend = partial(self.take, TriggerEvent(expected.kind, expected.value))
            yield w.button(
                f"Test without the {input_kind(expected.kind).noun or 'device'}", pretend
            )

    def _show(self, dry_run: DryRun | None) -> None:
        self._dry_run, self.refusal = dry_run, ""
        self.staff.refresh()

    def _result(self, w: Widgets, dry_run: DryRun) -> Iterator[Box]:
        binding, explanation = dry_run.binding, dry_run.explanation
        card = cards_of(self.staff.story).get(binding.card if binding else explanation.card or "")
        if self._expected and binding != self._expected:
            yield w.banner(f"That is not the {described(self._expected)}.", "warning")
        if binding:
            name = quoted(self.model.name_of(binding.card))
            gone = "" if card else ", which is no longer in the story"
            yield w.banner(
                f"{titled(binding)} is bound to {name}{gone}.", "good" if card else "bad"
            )
        else:
            shown = f"The {noun(explanation.kind)} {quoted(explanation.value or '')}"
            yield w.banner(f"{shown} is not bound.", "off")
        yield w.heading("At the start of a visit")
        yield w.text(summary(explanation))
        if card:
            yield w.heading("What would stop it")
            yield from (w.text(f"• {each}") for each in hindrances(card))

    def _places(self) -> list[tuple[float, str]]:
        places = places_by_nearness(self.model.bindings, self._here) if self._here else []
        return [each for each in places if not self._expected or each[1] == self._expected.value]

    def _way(self) -> str:
        for metres, name in self._places()[:1]:
            where = f"{metres:,.0f} m outside" if metres > 0 else "inside"
            return f"You are {where} {quoted(name)}."
        return ""
