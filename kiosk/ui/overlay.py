"""Opens sheets over the story, one on another."""

from collections.abc import Callable, Sequence
from functools import partial

from kiosk.engine.commands import Answer, Command, Follow, PlayFromBag
from kiosk.engine.court import Death
from kiosk.engine.view import CardView, Span, paragraphs
from kiosk.ui.bag import BagSheet
from kiosk.ui.bar import Extra, Menu, bag_is_resting
from kiosk.ui.box import FIRST, Action, Box
from kiosk.ui.buttons import PushButton
from kiosk.ui.closeup import CloseUp, Offer
from kiosk.ui.collection import Collection
from kiosk.ui.front import Sheets
from kiosk.ui.keyboard import KeyboardSheet
from kiosk.ui.kit import Kit
from kiosk.ui.sheets import Dialog, Footnote, Hints, Size, StartOver
from kiosk.ui.swipe.chronicle import ChronicleSheet, Memorial
from kiosk.ui.visit import Visit


class Overlay(Sheets):
    def __init__(self, visit: Visit, send: Callable[[Command], object]) -> None:
        super().__init__()
        self._visit, self._station, self._send = visit, visit.station, send

    def rebuild(self, kit: Kit, size: Size) -> None:
        self._kit = kit
        super().rebuild(kit, size)

    def cards(self, ids: Sequence[str]) -> list[CardView]:
        return [card for name in dict.fromkeys(ids) if (card := self._station.card(name))]

    def taps(self, span: Span, on: CardView | None = None) -> Action | None:
        """What tapping these words does, on the page or on a card."""
        links = on.links if on else self._station.view.links
        if span.link in links:
            return partial(self._send, Follow(links.index(span.link), on.id if on else None))
        if note := span.note:
            return lambda: self._read_out(Footnote(self._kit, self.size, span.text, note), note)
        if hints := [text for _, text in span.hints]:
            return lambda: self._read_out(Hints(self._kit, self.size, span.text, hints), hints[0])
        if span.card and (card := self._station.card(span.card)) and card != on:
            return partial(self.look, card)
        return None

    def look(self, card: CardView, offer: Offer | None = None) -> None:
        sheet = CloseUp(self._kit, self.size, card, partial(self.taps, on=card), offer)
        printed = [text for face in card.faces for text in paragraphs(face.blocks)]
        self._read_out(sheet, f"{card.name}.", card.description or "", *printed)

    def open_bag(self) -> None:
        view = self._station.view
        cards, resting = self.cards(view.bag), bag_is_resting(view)

        def look(card: CardView) -> None:
            play = Offer(self._kit.say("Play"), partial(self._send, PlayFromBag(card.id)))
            offer = Offer(self._kit.say("Not now"), None) if resting else play
            self.look(card, offer if card.playable else None)

        self.open(BagSheet(self._kit, self.size, cards, view.wallet, look, resting=resting))

    def open_keyboard(self) -> None:
        view = self._station.view
        if view.question:
            asked = paragraphs(tuple(b for b in view.page if b.aside == view.interrupted))
            prompt = asked[-1] if asked else ""
            self.open(KeyboardSheet(self._kit, self.size, view.question, prompt, self._answer))

    def open_collection(self) -> None:
        shelves = self._station.collection()
        self.open(Collection(self._kit, self.size, shelves, self._station.card, self.look))

    def open_chronicle(self) -> None:
        chronicle, today = self._station.chronicle(), self._visit.podium.places()
        sheet = ChronicleSheet(self._kit, self.size, chronicle, today, self._remember)
        self._read_out(sheet, sheet.words)

    def open_menu(self, extras: Sequence[Extra]) -> None:
        self.open(Menu(self._kit, self.size, extras))

    def ask_start_over(self) -> None:
        self.open(StartOver(self._kit, self.size, self._visit.again))

    def ask_finish(self) -> None:
        say = self._kit.say
        warning = say("Your place in the story is not kept.")
        self._ask(say("Finish now?"), warning, say("Finish"), self._visit.finish)

    def offer_translation(self) -> None:
        say = self._kit.say
        offer = say("This story can be read in your language, from its beginning.")
        self._ask(say("Start over?"), offer, say("Start over"), self._visit.again)

    def _remember(self, death: Death) -> None:
        sheet = Memorial(self._kit, self.size, death)
        self._read_out(sheet, sheet.words)

    def _ask(self, question: str, words: str, yes: str, action: Action) -> None:
        kit, dialog = self._kit, Dialog(self._kit, self.size)
        keep = PushButton(kit, kit.say("Keep reading"), dialog.close, weight="main")
        keep.rank = FIRST
        dialog.say(question, [words], [PushButton(kit, yes, action), keep])
        self._read_out(dialog, question, words)

    def _read_out(self, sheet: Box, *words: str) -> None:
        self.open(sheet)
        self._visit.sound.say(" ".join(words))

    def _answer(self, text: str) -> None:
        self._send(Answer(text))
