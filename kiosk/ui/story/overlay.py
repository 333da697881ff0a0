"""Opens sheets over the story, one on another."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from kiosk.engine.commands import Answer, Command, Follow, GiveUp, PlayFromBag
from kiosk.engine.view import Block, CardView, Span, last_words, paragraphs
from kiosk.ui.base.bar import Extra, Menu, bag_is_resting, is_at_play
from kiosk.ui.base.screen import Sheets
from kiosk.ui.cards.bag import BagSheet
from kiosk.ui.cards.closeup import CardAction, CloseUp
from kiosk.ui.cards.collection import Collection
from kiosk.ui.story.context import VisitContext
from kiosk.ui.story.film_viewer import FilmViewer
from kiosk.ui.story.find_page import RereadSheet
from kiosk.ui.story.page_parts import PageParts
from kiosk.ui.story.photograph import PhotoViewer, credit_of, photograph_of
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import LAMPLIGHT
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.keyboard import KeyboardSheet
from kiosk.ui.toolkit.widgets.sheets import Dialog, Footnote, Hints


class Overlay(Sheets):
    """The stack of sheets and dialogs over a visit."""

    def __init__(
        self,
        context: VisitContext,
        send: Callable[[Command], object],
        page_style: Callable[[], Style],
    ) -> None:
        super().__init__()
        self._page_style = page_style
        self._context, self._visit, self._send = context, context.visit, send

    def rebuild(self, style: Style, size: Size) -> None:
        self._style = style
        super().rebuild(style, size)

    def cards(self, ids: Sequence[str]) -> list[CardView]:
        return [card for name in dict.fromkeys(ids) if (card := self._visit.card(name))]

    def taps(self, span: Span, on: CardView | None = None) -> Action | None:
        """What tapping these words does, on the page or on a card."""
        links = on.links if on else self._visit.view.links
        if span.link in links:
            return partial(self._send, Follow(links.index(span.link), on.id if on else None))
        if note := span.note:
            return lambda: self.read_out(Footnote(self._style, self.size, span.text, note), note)
        if hints := [text for _, text in span.hints]:
            return lambda: self.read_out(Hints(self._style, self.size, span.text, hints), hints[0])
        if span.card and (card := self._visit.card(span.card)) and card != on:
            return partial(self.open_card, card)
        return None

    def open_card(self, card: CardView, offer: CardAction | None = None) -> None:
        if card.is_photograph and not (offer or card.description or card.detail):
            self.open_media(photograph_of(card))
            return
        sheet = CloseUp(self._style, self.size, card, partial(self.taps, on=card), offer)
        sheet.on_turn = partial(self._context.sound.interface.play, "flip")
        printed = [text for face in card.faces for text in paragraphs(face.blocks)]
        self.read_out(sheet, f"{card.name}.", card.description or "", *printed)

    def open_media(self, block: Block) -> None:
        """Shows a picture or a film on the whole screen, which is dark even in a light theme."""
        style = replace(self._style, theme=LAMPLIGHT) if self._style.theme.is_light else self._style
        if block.kind == "video":
            self.open(FilmViewer(style, self.size, self._context.sound, block))
        else:
            self.read_out(PhotoViewer(style, self.size, block), block.text, credit_of(block))

    def open_bag(self) -> None:
        view = self._visit.view
        cards, resting = self.cards(view.bag), bag_is_resting(view)

        def open_card(card: CardView) -> None:
            play = CardAction(self._style.tr("Play"), partial(self._send, PlayFromBag(card.id)))
            offer = CardAction(self._style.tr("Not now"), None) if resting else play
            self.open_card(card, offer if card.playable else None)

        self.open(BagSheet(self._style, self.size, cards, view.wallet, open_card, resting=resting))

    def open_keyboard(self) -> None:
        view = self._visit.view
        if view.question:
            prompt = last_words(view)
            self.open(KeyboardSheet(self._style, self.size, view.question, prompt, self._answer))

    def open_collection(self) -> None:
        sections = self._visit.collection()
        self.open(Collection(self._style, self.size, sections, self._visit.card, self.reread))

    def reread(self, card: CardView) -> None:
        """Shows a card with the words that it had when it was found, or else close up."""
        if not (blocks := self._visit.reading.found(card.id)):
            return self.open_card(card)
        visit, sound = self._visit, self._context.sound
        parts = PageParts(
            self._style, self.taps, visit.card, self.open_card, self.open_media, sound
        )
        sheet = RereadSheet(parts, self.size, card, blocks)
        return self.read_out(sheet, f"{card.name}.", *paragraphs(blocks))

    def ask_give_up(self, style: Style) -> None:
        warning, give_up = style.tr("It ends here, and is not won."), partial(self._send, GiveUp())
        self._ask(style, style.tr("Give up this game?"), warning, style.tr("Give up"), give_up)

    def open_menu(self, extras: Sequence[Extra]) -> None:
        self.open(Menu(self._page_style(), self.size, extras))

    def ask_start_over(self) -> None:
        style = self._page_style()
        story_lost = style.tr("The story goes back to its beginning, and your Bag is emptied.")
        warning = _games_lost(style) if self._has_only_worlds() else story_lost
        self._ask(
            style, style.tr("Start over?"), warning, style.tr("Start over"), self._context.again
        )

    def ask_finish(self) -> None:
        style = self._page_style()
        self._ask_to_leave(style.tr("Finish now?"), style.tr("Finish"), self._context.finish)

    def ask_other_stories(self, leave: Action) -> None:
        style = self._page_style()
        self._ask_to_leave(style.tr("Leave this story?"), style.tr("Other stories"), leave)

    def _ask_to_leave(self, question: str, yes: str, leave: Action) -> None:
        style = self._page_style()
        place_lost = style.tr("Your place in the story is not kept.")
        warning = _games_lost(style) if self._has_only_worlds() else place_lost
        self._ask(style, question, warning, yes, leave)

    def offer_translation(self) -> None:
        style = self._style
        offer = style.tr("This story can be read in your language, from its beginning.")
        self._ask(
            style, style.tr("Start over?"), offer, style.tr("Start over"), self._context.again
        )

    def _has_only_worlds(self) -> bool:
        view = self._visit.view
        return bool(view.worlds or (view.game and view.game.then != "story"))

    def _ask(self, style: Style, question: str, words: str, yes: str, action: Action) -> None:
        dialog = Dialog(style, self.size)
        no = style.tr("Keep playing") if is_at_play(self._visit.view) else style.tr("Keep reading")
        keep = PushButton(style, no, dialog.close, weight="main", widest=dialog.inner)
        keep.rank = FIRST
        dialog.show_text(
            question,
            [words],
            [PushButton(style, yes, action, widest=dialog.inner, final=True), keep],
        )
        self.read_out(dialog, question, words)

    def read_out(self, sheet: Box, *words: str) -> None:
        self.open(sheet)
        self._context.sound.say(" ".join(words))

    def _answer(self, text: str) -> None:
        self._send(Answer(text))


def _games_lost(style: Style) -> str:
    return style.tr("Your game and your wins are not kept.")
