"""Opens sheets over the story, one on another."""

from collections.abc import Callable, Sequence
from functools import partial

from kiosk.engine.commands import Answer, Command, Follow, PlayFromBag
from kiosk.engine.view import CardView, Span, paragraphs
from kiosk.station.station import Station
from kiosk.ui.bag import BagSheet
from kiosk.ui.bar import bag_is_resting
from kiosk.ui.box import Action, Entering
from kiosk.ui.closeup import CloseUp, Offer
from kiosk.ui.field import Field
from kiosk.ui.keyboard import KeyboardSheet
from kiosk.ui.kit import Kit
from kiosk.ui.sheets import Footnote, Hints, Sheet, Size, StartOver


class Overlay(Entering):
    def __init__(
        self, kit: Kit, size: Size, station: Station, send: Callable[[Command], object]
    ) -> None:
        super().__init__(*size)
        self._kit, self._station, self._send = kit, station, send

    @property
    def field(self) -> Field | None:
        """Where an answer is being typed, if one is."""
        return next((top.field for top in self.children if isinstance(top, KeyboardSheet)), None)

    def cards(self, ids: Sequence[str]) -> list[CardView]:
        return [card for name in dict.fromkeys(ids) if (card := self._station.card(name))]

    def taps(self, span: Span, on: CardView | None = None) -> Action | None:
        """What tapping these words does, on the page or on a card."""
        links = on.links if on else self._station.view.links
        if span.link in links:
            return partial(self._send, Follow(links.index(span.link), on.id if on else None))
        if note := span.note:
            return lambda: self._open(Footnote(self._kit, self.size, span.text, note))
        if hints := [text for _, text in span.hints]:
            return lambda: self._open(Hints(self._kit, self.size, span.text, hints))
        if span.card and (card := self._station.card(span.card)) and card != on:
            return partial(self.look, card)
        return None

    def look(self, card: CardView, offer: Offer | None = None) -> None:
        self._open(CloseUp(self._kit, self.size, card, partial(self.taps, on=card), offer))

    def open_bag(self) -> None:
        view = self._station.view
        cards, resting = self.cards(view.bag), bag_is_resting(view)

        def look(card: CardView) -> None:
            play = Offer(self._kit.say("Play"), partial(self._send, PlayFromBag(card.id)))
            offer = Offer(self._kit.say("Not now"), None) if resting else play
            self.look(card, offer if card.playable else None)

        self._open(BagSheet(self._kit, self.size, cards, view.wallet, look, resting=resting))

    def open_keyboard(self) -> None:
        view = self._station.view
        if view.question:
            asked = paragraphs(tuple(b for b in view.page if b.aside == view.interrupted))
            prompt = asked[-1] if asked else ""
            self._open(KeyboardSheet(self._kit, self.size, view.question, prompt, self._answer))

    def ask_start_over(self) -> None:
        self._open(StartOver(self._kit, self.size, self._station.restart))

    def _open(self, sheet: Sheet) -> None:
        self.put(sheet)
        self.fade_in(sheet)

    def _answer(self, text: str) -> None:
        self._send(Answer(text))
