"""Takes a tag, a code or a phrase for a card."""

from collections.abc import Iterable
from functools import partial

from hardware.events import Arrival, TriggerEvent
from kiosk.engine.bindings import Binding
from kiosk.site.bindings import BindingError
from kiosk.site.bindings.names import described, noun, quoted, titled
from kiosk.ui.staff.base.sensors import icon_of, listen_button
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.bindings.model import BindingsModel
from kiosk.ui.staff.bindings.sensing import SensingPage, asking
from kiosk.ui.toolkit.widgets.box import Box

_ASKING = {
    "nfc": "Hold the tag for {card} to the reader.",
    "scan": "Show the code for {card} to the camera or the scanner.",
    "listen": "Say the phrase for {card}, as a visitor would.",
    "prop": "Work the prop for {card}, so that it sends its message.",
}
_TYPING = {
    "nfc": "The tag's UID, or its text",
    "scan": "The code's text",
    "listen": "The phrase",
    "prop": "The name at the end of the prop's topic",
}


class ShowPage(SensingPage):
    """What was shown last waits for a tap on Bind, since a camera may catch the wrong code."""

    def __init__(self, binder: BindingsModel, card: str, kind: str, old: Binding | None) -> None:
        super().__init__(binder, frozenset({kind}))
        self._card, self._kind, self._old = card, kind, old
        self._new: Binding | None = None
        self._warning: str | None = None

    def hear(self, arrival: Arrival) -> None:
        if not self._holds_phrase:
            super().hear(arrival)

    @property
    def _holds_phrase(self) -> bool:
        """Talk in the room must not take its place just before the tap on Bind."""
        return self._kind == "listen" and self._new is not None

    def take(self, event: TriggerEvent) -> None:
        draft = self.binder.draft(without=self._old)
        try:
            self._new, self._warning = draft.add_shown(self._card, event)
            self.refusal = ""
        except BindingError as error:
            self.refuse(str(error))

    def refuse(self, why: str) -> None:
        self._new = None
        super().refuse(why)

    def build(self, w: Widgets) -> Iterable[Box]:
        name = quoted(self.binder.name_of(self._card))
        if self._new:
            yield w.row(titled(self._new), f"Will wake {name}", icon=icon_of(self._kind))
            if self._warning:
                yield w.banner(self._warning, "warning")
            yield w.note(f"Tap Bind to keep it, or try another {noun(self._kind)}.")
        else:
            if self.refusal:
                yield w.banner(self.refusal, "bad")
            yield asking(w, _ASKING[self._kind].format(card=name))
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
        ask = partial(self.staff.ask, _TYPING[self._kind], self._take_typed)
        yield w.button("Type it", ask, icon="keyboard")
        new = self._new
        bind = partial(self.binder.bind, self._old, new, self.staff.back) if new else None
        yield w.button("Bind", bind, icon="tick", main=True)

    def _forget(self) -> None:
        self._new = None
        self.staff.refresh()

    def _take_typed(self, text: str) -> None:
        self.take(TriggerEvent(self._kind, text))
