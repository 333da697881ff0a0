"""Writes a tag for a card, and binds what it then says."""

from collections.abc import Iterable
from functools import partial
from urllib.parse import quote

from hardware.events import TriggerEvent
from hardware.nfc import NfcAdapter, NotBlankError, WriteError
from kiosk.engine.bindings import Binding
from kiosk.site.bindings import BindingError
from kiosk.site.bindings.names import is_uid, quoted
from kiosk.site.bindings.rules import PHONE, AlreadyBoundError
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.bindings.model import BindingsModel
from kiosk.ui.staff.bindings.sensing import SensingPage, asking
from kiosk.ui.toolkit.widgets.box import Box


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
