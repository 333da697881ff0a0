"""The pages that take a tag, a code, a phrase or a place for a card, or write a tag for it."""

from collections.abc import Iterable
from functools import partial
from itertools import count
from urllib.parse import quote

from hardware.events import Arrival, Measurement, TriggerEvent
from hardware.nfc import NfcAdapter, NotBlankError, WriteError
from kiosk.engine.bindings import Binding, Place
from kiosk.rea.input_kinds import input_kind
from kiosk.site.bindings import BindingError
from kiosk.site.bindings.average_fix import ENOUGH_FIXES, AverageFix
from kiosk.site.bindings.names import described, is_uid, noun, quoted, titled
from kiosk.site.bindings.rules import PHONE, AlreadyBoundError
from kiosk.ui.staff.base.sensors import fix_progress, listen_button, radius_buttons
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.bindings.model import BindingsModel
from kiosk.ui.staff.bindings.sensing import SensingPage, asking
from kiosk.ui.toolkit.widgets.box import Box


class ShowPage(SensingPage):
    """Takes an input to bind. Staff must tap Bind, since a camera may catch the wrong code."""

    def __init__(self, model: BindingsModel, card: str, kind: str, old: Binding | None) -> None:
        super().__init__(model, frozenset({kind}))
        self._card, self._kind, self._old = card, kind, old
        self._words = input_kind(kind).binding
        self._new: Binding | None = None
        self._warning: str | None = None

    def on_arrival(self, arrival: Arrival) -> None:
        if not self._holds_phrase:
            super().on_arrival(arrival)

    @property
    def _holds_phrase(self) -> bool:
        """Whether a phrase awaits the tap on Bind, so that talk must not replace it."""
        return self._kind == "listen" and self._new is not None

    def take(self, event: TriggerEvent) -> None:
        draft = self.model.draft(without=self._old)
        try:
            self._new, self._warning = draft.add_shown(self._card, event)
            self.refusal = ""
        except BindingError as error:
            self.refuse(str(error))

    def refuse(self, why: str) -> None:
        self._new = None
        super().refuse(why)

    def build(self, w: Widgets) -> Iterable[Box]:
        name = quoted(self.model.name_of(self._card))
        if self._new:
            yield w.row(titled(self._new), f"Will wake {name}", icon=input_kind(self._kind).icon)
            if self._warning:
                yield w.banner(self._warning, "warning")
            yield w.note(f"Tap Bind to keep it, or try another {noun(self._kind)}.")
        else:
            if self.refusal:
                yield w.banner(self.refusal, "bad")
            yield asking(w, self._words.show.format(card=name))
            if trouble := self.trouble(self._kind):
                yield w.banner(trouble, "warning")
        if self._old:
            yield w.note(f"It takes the place of the {described(self._old)}.")
        if not self._new or self._kind == "scan":
            yield self.picture(w, self._kind, 0.3 if self._new or self.refusal else 0.55)
        if not self._new and self._kind == "nfc":
            yield w.note("If it is lying there already, lift it for two seconds.")

    def actions(self, w: Widgets) -> Iterable[Box]:
        if self._holds_phrase:
            yield w.button("Say it again", self._forget, icon="again")
        elif self._kind == "listen":
            yield from listen_button(w, self.staff.devices, main=False)
        ask = partial(self.staff.ask, self._words.type, self._take_typed)
        yield w.button("Type it", ask, icon="keyboard")
        new = self._new
        bind = partial(self.model.bind, self._old, new, self.staff.back) if new else None
        yield w.button("Bind", bind, icon="tick", main=True)

    def _forget(self) -> None:
        self._new = None
        self.staff.refresh()

    def _take_typed(self, text: str) -> None:
        self.take(TriggerEvent(self._kind, text))


class PlacePage(SensingPage):
    """Binds the place where staff stand, once enough fixes have been averaged."""

    def __init__(self, model: BindingsModel, card: str, old: Binding | None) -> None:
        super().__init__(model, frozenset({"location"}))
        self._card, self._old = card, old
        self._average = AverageFix()
        self._name = old.value if old else self._free_name()
        self._radius = old.place.radius if old and old.place else None

    def on_arrival(self, arrival: Arrival) -> None:
        if isinstance(arrival, Measurement) and arrival.kind == "location":
            self._average.add(arrival.values, arrival.captured_at)

    def watch(self) -> object:
        average = self._average
        average.expire(self.staff.bus.clock())
        return super().watch(), min(len(average), ENOUGH_FIXES), average and round(average.accuracy)

    def build(self, w: Widgets) -> Iterable[Box]:
        average = self._average
        if len(average) < ENOUGH_FIXES:
            yield from fix_progress(w, average, self.model.name_of(self._card))
            if trouble := self.trouble("location"):
                yield w.banner(trouble, "warning")
            return
        radius, accuracy = self._radius or average.advised_radius, max(1, round(average.accuracy))
        if radius < accuracy:
            advice = "so visitors may miss it. Wait, or choose a wider radius."
            yield w.banner(f"Accurate only to about {accuracy} m, {advice}", "warning")
        else:
            yield w.banner(f"Accurate to about {accuracy} m.", "good")
        yield w.text("How near must a visitor come?")
        yield radius_buttons(w, self.staff, radius, self._choose)
        rename = partial(self.staff.ask, "The place's name", self._rename, value=self._name)
        yield w.row(self._name, "The name of this place, which visitors see", rename, icon="write")

    def actions(self, w: Widgets) -> Iterable[Box]:
        is_ready = len(self._average) >= ENOUGH_FIXES
        yield w.button("Bind", self._bind if is_ready else None, icon="tick", main=True)

    def _bind(self) -> None:
        if average := self._average:
            centre, radius = average.centre, self._radius or average.advised_radius
            place = Place(centre.latitude, centre.longitude, radius)
            new = Binding("location", self._name, self._card, place)
            self.model.bind(self._old, new, self.staff.back)

    def _choose(self, radius: float) -> None:
        self._radius = radius
        self.staff.refresh()

    def _rename(self, text: str) -> None:
        self._name = text.strip() or self._name

    def _free_name(self) -> str:
        name, bindings = self.model.name_of(self._card), self.model.bindings
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        return next(each for each in names if not bindings.find("location", each))


class WritePage(SensingPage):
    """Writes a tag. A card's earlier text is offered again, so that a spare tag says the same."""

    title = "Write a blank tag"

    def __init__(self, model: BindingsModel, card: str) -> None:
        super().__init__(model, frozenset({"nfc"}))
        tags = (each for each in model.listed if (each.kind, each.card) == ("nfc", card))
        text = next((each.value for each in tags if not is_uid("nfc", each.value)), card)
        self._card, self._value = card, model.bindings.bare("nfc", text)
        self._may_overwrite = ""
        """The UID of the tag that staff have agreed to overwrite."""
        self._is_writing = False

    @property
    def _text(self) -> str:
        prefix = self.model.url_prefix
        return prefix + quote(self._value, safe="") if prefix else self._value

    def build(self, w: Widgets) -> Iterable[Box]:
        if self.refusal:
            yield w.banner(self.refusal, "bad")
        yield asking(w, "Hold a blank tag to the reader, and keep it there until it is written.")
        if trouble := self.trouble("nfc"):
            yield w.banner(trouble, "warning")
        what = "The address" if self.model.url_prefix else "The text"
        ask = partial(self.staff.ask, "The tag's text", self._set_value, value=self._value)
        detail = f"{what} to write, for {quoted(self.model.name_of(self._card))}"
        yield w.row(self._text, detail, ask, icon="write")
        if not self.refusal:
            yield self.picture(w, "nfc", 0.35)

    def take(self, event: TriggerEvent) -> None:
        uid, reader = str(event.details.get("uid", "")), self.reader
        if self._is_writing or not reader:
            return
        try:
            self._check(uid)
        except BindingError as error:
            self.refuse(str(error))
            return
        self.refusal, self._is_writing = "", True
        self.staff.run(
            "Writing. Keep it there…", self._write(reader, uid), partial(self._end, event)
        )

    def _check(self, uid: str) -> None:
        if not uid:
            raise BindingError(PHONE)
        for value in uid, self._text:
            try:
                self.model.draft().add(Binding("nfc", value, self._card))
            except AlreadyBoundError as error:
                if error.taken.card != self._card:
                    raise

    async def _write(self, reader: NfcAdapter, uid: str) -> WriteError | None:
        as_uri, overwrite = bool(self.model.url_prefix), uid == self._may_overwrite
        try:
            await reader.write(uid, self._text, as_uri=as_uri, overwrite=overwrite)
        except WriteError as error:
            return error
        finally:
            self._is_writing = False
        return None

    def _end(self, tag: TriggerEvent, error: WriteError | None) -> None:
        uid = str(tag.details["uid"])
        if isinstance(error, NotBlankError):
            holds = "It holds something" if tag.value == uid else f"It says {quoted(tag.value)}"
            agree = partial(self._overwrite, tag, uid)
            self.staff.confirm(str(error), f"{holds}, which will be lost.", "Overwrite", agree)
        elif error:
            self.refuse(str(error))
        else:
            new = Binding("nfc", self._text, self._card)
            self.model.bind(self.model.bindings.find("nfc", new.value), new, self.staff.back)

    def _overwrite(self, tag: TriggerEvent, uid: str) -> None:
        self._may_overwrite = uid
        self.take(tag)

    def _set_value(self, text: str) -> None:
        self._value, self.refusal = self.model.bindings.bare("nfc", text.strip()) or self._card, ""
