"""Opens sheets over the story, one on another."""

from collections.abc import Callable, Sequence
from functools import partial

from kiosk.engine.commands import Answer, Command, Follow, GiveUp, PlayFromBag
from kiosk.engine.court import Death
from kiosk.engine.view import CardView, Span, paragraphs
from kiosk.ui.cards.bag import BagSheet
from kiosk.ui.cards.closeup import CloseUp, Offer
from kiosk.ui.cards.collection import Collection
from kiosk.ui.reading.bar import Extra, Menu, bag_is_resting, is_at_play
from kiosk.ui.reading.scene import last_words
from kiosk.ui.reading.visit import Visit
from kiosk.ui.shell.front import Sheets
from kiosk.ui.style.kit import Kit
from kiosk.ui.swipe.chronicle import ChronicleSheet, Memorial
from kiosk.ui.table.help import HelpSheet
from kiosk.ui.table.look import look_of
from kiosk.ui.widgets.box import FIRST, Action, Box, Size
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.keyboard import KeyboardSheet
from kiosk.ui.widgets.sheets import Dialog, Footnote, Hints
from kiosk.worlds.model import World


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
            prompt = last_words(view)
            self.open(KeyboardSheet(self._kit, self.size, view.question, prompt, self._answer))

    def open_collection(self) -> None:
        shelves = self._station.collection()
        self.open(Collection(self._kit, self.size, shelves, self._station.card, self.look))

    def open_chronicle(self) -> None:
        chronicle, today = self._station.chronicle(), self._visit.podium.places()
        sheet = ChronicleSheet(self._kit, self.size, chronicle, today, self._remember)
        self._read_out(sheet, sheet.words)

    def open_help(self, kit: Kit, world: World) -> None:
        """`kit` is in the world's look."""
        sheet = HelpSheet(kit, self.size, world)
        self._read_out(sheet, sheet.words)

    def ask_give_up(self, kit: Kit) -> None:
        warning, give_up = kit.say("It ends here, and is not won."), partial(self._send, GiveUp())
        self._ask(kit, kit.say("Give up this game?"), warning, kit.say("Give up"), give_up)

    def open_menu(self, extras: Sequence[Extra]) -> None:
        self.open(Menu(self._dressed(), self.size, extras))

    def ask_start_over(self) -> None:
        kit = self._dressed()
        story_lost = kit.say("The story goes back to its beginning, and your Bag is emptied.")
        warning = _games_lost(kit) if self._has_only_worlds() else story_lost
        self._ask(kit, kit.say("Start over?"), warning, kit.say("Start over"), self._visit.again)

    def ask_finish(self) -> None:
        kit = self._dressed()
        place_lost = kit.say("Your place in the story is not kept.")
        warning = _games_lost(kit) if self._has_only_worlds() else place_lost
        self._ask(kit, kit.say("Finish now?"), warning, kit.say("Finish"), self._visit.finish)

    def offer_translation(self) -> None:
        kit = self._kit
        offer = kit.say("This story can be read in your language, from its beginning.")
        self._ask(kit, kit.say("Start over?"), offer, kit.say("Start over"), self._visit.again)

    def _dressed(self) -> Kit:
        """In the look of the world that is being played, if one is."""
        kit, game = self._kit, self._station.view.game
        return look_of(kit, game.world, self._station.story.package).dress(kit) if game else kit

    def _has_only_worlds(self) -> bool:
        view = self._station.view
        return bool(view.worlds or (view.game and view.game.then != "story"))

    def _remember(self, death: Death) -> None:
        sheet = Memorial(self._kit, self.size, death)
        self._read_out(sheet, sheet.words)

    def _ask(self, kit: Kit, question: str, words: str, yes: str, action: Action) -> None:
        dialog = Dialog(kit, self.size)
        no = kit.say("Keep playing") if is_at_play(self._station.view) else kit.say("Keep reading")
        keep = PushButton(kit, no, dialog.close, weight="main", widest=dialog.inner)
        keep.rank = FIRST
        dialog.say(question, [words], [PushButton(kit, yes, action, widest=dialog.inner), keep])
        self._read_out(dialog, question, words)

    def _read_out(self, sheet: Box, *words: str) -> None:
        self.open(sheet)
        self._visit.sound.say(" ".join(words))

    def _answer(self, text: str) -> None:
        self._send(Answer(text))


def _games_lost(kit: Kit) -> str:
    return kit.say("Your game and your wins are not kept.")
