"""One game on the screen, from move to move: its board, its sheets and its sounds."""

from collections.abc import Callable
from functools import lru_cache, partial

from kiosk.engine.commands import Act, Command
from kiosk.engine.view import GameView
from kiosk.sound import Sound
from kiosk.ui.story.overlay import Overlay
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Action, Box, Size
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board import sheets
from kiosk.ui.worlds.board.animations import act_words, flourish
from kiosk.ui.worlds.board.board import Board
from kiosk.ui.worlds.board.descriptions import card_words, news_words, prompt_words
from kiosk.ui.worlds.board.face import Face
from kiosk.ui.worlds.board.prompt import Lines, Prompt
from kiosk.ui.worlds.board.readouts import PILES, Readouts, counts, counts_words
from kiosk.ui.worlds.board.selection import CardSelection
from kiosk.ui.worlds.pages.help import HelpSheet
from kiosk.ui.worlds.tutorial import Advice, Tutorial
from kiosk.worlds.model import DOOR, WALKER

KEPT_FACES = 24


class GameScreen:
    """It must `wear` a look before anything else. `redraw` asks for the board again."""

    def __init__(
        self,
        game: GameView,
        overlay: Overlay,
        sound: Sound,
        coach: Tutorial,
        send: Callable[[Command], object],
        redraw: Action,
    ) -> None:
        self._overlay, self._sound, self._coach = overlay, sound, coach
        self._send, self._redraw = send, redraw
        self._board: Board | None = None
        self._met = {card.template for card in game.table.hand if game.moves}
        self._take(game)
        self._is_news = not game.moves

    def wear(self, style: Style, look: WorldTheme) -> None:
        self.style, self.look = look.dress(style), look
        self._face = lru_cache(maxsize=KEPT_FACES)(partial(Face, self.style, look))

    def follow(self, game: GameView) -> None:
        """A card that is picked up stays so until the game moves."""
        if game.moves == self.game.moves:
            return
        self._take(game)
        self._is_news = True
        for source in {self.look.asset(event.sound) for event in game.table.events}:
            if source:
                self._sound.cue(source)

    def loops(self) -> list[str]:
        """The world's music, and the sounds of the cards that are in sight."""
        table = self.game.table
        keys = self.game.world.meta.get("musicKey"), *(card.loop for card in table.hand)
        return [] if table.result else [*filter(None, map(self.look.asset, keys))]

    def readouts(self, size: Size) -> Box:
        advice = self._advice()
        pointed = advice.at if advice else None
        return Readouts(self.style, self.look, self.game.table, size, self._explain, pointed)

    def board(self, room: Size) -> Board:
        style, look, grip = self.style, self.look, self.grip
        prompt = Prompt(
            style,
            look,
            room[0],
            grip,
            self._lines(),
            look_closer=self._look_closer,
            read_on=self._read_on,
        )
        before = self._board.slots if self._board else {}
        for slot in before.values():
            slot.release_face()
        board = Board(style, look, room, grip, prompt, self._face)
        if advice := self._advice():
            board.point_at(advice.at)
        if self._is_news:
            self._is_news = False
            flourish(style, look, board, grip.table, before)
            self._herald()
        self._board = board
        return board

    def words(self) -> str:
        """For read-aloud: all of a new turn, and otherwise what has changed."""
        style, table = self.style, self.game.table
        top = next(iter(self._overlay.children), None)
        if isinstance(top, sheets.BoardSheet):
            return top.words
        parts = [act_words(style, table), str(self._lines())]
        if table.offer:
            parts += [table.offer.name, *(card.name for card in table.offer.cards)]
        elif any(event.kind == "turn" for event in table.events):
            parts.append(counts_words(counts(style, self.look, table)[:-PILES]))
            parts += [card.name or card_words(style, card) for card in table.hand]
        return "\n".join(filter(None, parts))

    def _take(self, game: GameView) -> None:
        self.game = game
        self.grip = CardSelection(game.table, lambda action: self._send(Act(action)), self._changed)

    def _changed(self) -> None:
        was = self._board.prompt.buttons if self._board else {}
        self._redraw()
        if self._board and "end" in self._board.prompt.buttons and "end" not in was:
            # A second tap on Cancel must not end the turn.
            self._board.prompt.fade_in(self._board.prompt, calm=True)
        held = self.grip.held
        name = f"{held.name}. " if held and held.name not in self._lines().lead else ""
        self._sound.say(f"{name}{self._lines()}")

    def _advice(self) -> Advice | None:
        plan = self.grip.plan
        if plan and plan.settled:
            return None
        return self._coach.advise(self.style, self.game.table, plan.card.serial if plan else None)

    def _lines(self) -> Lines:
        """Advice leads, but never pushes out what a discard would cost."""
        lead, rest = prompt_words(self.style, self.grip)
        advice, held = self._advice(), self.grip.held
        if not lead:
            rest = news_words(self.style, self.game.world, self.game.table)
        if advice and held and held.kind == "world":
            return Lines(lead, advice.words)
        return Lines(advice.words if advice else lead, rest)

    def _herald(self) -> None:
        """The Walker and the Door each stop the game once, as they first come."""
        for card in self.game.table.hand:
            if card.template in (WALKER, DOOR) and card.template not in self._met:
                self._met.add(card.template)
                self._open(sheets.arrival(self.style, self._overlay.size, self.look, card))

    def _look_closer(self) -> None:
        if card := self.grip.held:
            self._open(sheets.close_up(self.style, self._overlay.size, self.look, card))

    def _read_on(self, way_on: tuple[str, Action] | None) -> None:
        self._open(sheets.WordsSheet(self.style, self._overlay.size, str(self._lines()), way_on))

    def _explain(self) -> None:
        size, table = self._overlay.size, self.game.table
        self._open(sheets.StateSheet(self.style, size, self.look, table, self.open_help))

    def open_help(self) -> None:
        sheet = HelpSheet(self.style, self._overlay.size, self.game.world)
        self._overlay.read_out(sheet, sheet.words)

    def _open(self, sheet: sheets.BoardSheet) -> None:
        self._overlay.open(sheet)
        self._sound.say(sheet.words)
