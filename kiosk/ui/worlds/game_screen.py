"""One game on the screen, from move to move: its board, its sheets and its sounds."""

from collections.abc import Callable
from functools import lru_cache, partial

from kiosk.engine.commands import Act, Command
from kiosk.engine.view import GameView
from kiosk.package.package import SoundName
from kiosk.sound import Sound
from kiosk.ui.story.overlay import Overlay
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Action, Box, Size
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board import sheets
from kiosk.ui.worlds.board.animations import animate_events
from kiosk.ui.worlds.board.board import Board
from kiosk.ui.worlds.board.descriptions import (
    card_words,
    cost_of_turn_words,
    news_words,
    prompt_words,
    room_words,
)
from kiosk.ui.worlds.board.face import Face
from kiosk.ui.worlds.board.hand_layout import HandOrder
from kiosk.ui.worlds.board.prompt import Lines, Prompt
from kiosk.ui.worlds.board.readouts import LESSER, PILES, Readouts, counts, counts_words
from kiosk.ui.worlds.board.selection import CardSelection
from kiosk.ui.worlds.pages.help import HelpSheet
from kiosk.ui.worlds.tutorial import Advice, Tutorial
from kiosk.worlds.model import DOOR, WALKER
from kiosk.worlds.view import BoardView

KEPT_FACES = 24


class GameScreen:
    """Builds a game's board and sheets. Call `set_theme` before anything else."""

    def __init__(
        self,
        game: GameView,
        overlay: Overlay,
        sound: Sound,
        tutorial: Tutorial,
        send: Callable[[Command], object],
        redraw: Action,
    ) -> None:
        self._overlay, self._sound, self._tutorial = overlay, sound, tutorial
        self._send, self._redraw = send, redraw
        self._board: Board | None = None
        self._places = HandOrder()
        self._met = {card.template for card in game.table.hand if game.moves}
        self._take(game)
        self._is_news = not game.moves

    def set_theme(self, style: Style, palette: WorldTheme) -> None:
        self.style, self.palette = palette.restyle(style), palette
        self._face = lru_cache(maxsize=KEPT_FACES)(partial(Face, self.style, palette))

    def follow(self, game: GameView) -> None:
        """Takes in a view. A card that is picked up stays so until the game moves."""
        if game.moves == self.game.moves:
            return
        self._take(game)
        self._is_news = True
        cues = {self.palette.asset(event.sound) for event in game.table.events}
        for source in filter(None, cues):
            self._sound.cue(source)
        if (name := _interface_sound(game.table)) and (name == "win" or not any(cues)):
            self._sound.interface.play(name)

    def loops(self) -> list[str]:
        """The world's music, and the sounds of the cards that are in sight."""
        board = self.game.table
        keys = self.game.world.meta.get("musicKey"), *(card.loop for card in board.hand)
        return [] if board.result else [*filter(None, map(self.palette.asset, keys))]

    def readouts(self, size: Size) -> Box:
        advice = self._advice()
        pointed = advice.at if advice else None
        return Readouts(
            self.style,
            self.palette,
            self.game.table,
            size,
            pointed,
            explain=self._explain,
            open_pile=self._open_pile,
        )

    def board(self, room: Size) -> Board:
        style, palette, selection = self.style, self.palette, self.selection
        prompt = Prompt(
            style,
            palette,
            room[0],
            selection,
            self._lines(),
            end_turn=self._end_turn,
            look_closer=self._look_closer,
            read_on=self._read_on,
        )
        before = self._board.slots if self._board else {}
        for slot in before.values():
            slot.release_face()
        board = Board(style, palette, room, selection, self._places.serials, prompt, self._face)
        if advice := self._advice():
            board.point_at(advice.at)
        if self._is_news:
            self._is_news = False
            animate_events(style, palette, board, selection.board, before)
            self._announce_arrivals()
        self._board = board
        return board

    @property
    def room_for_bar(self) -> float:
        return self._board.prompt.spare if self._board else 0

    def words(self) -> str:
        """For read-aloud: all of a new turn, and otherwise what has changed."""
        style, board = self.style, self.game.table
        top = next(iter(self._overlay.children), None)
        if isinstance(top, sheets.BoardSheet):
            return top.words
        parts = [str(self._lines())]
        if board.offer:
            parts += [board.offer.name, *(card.name for card in board.offer.cards)]
        elif any(event.kind == "turn" for event in board.events):
            every = counts(style, self.palette, board)
            parts.append(counts_words([one for one in every if one.key not in PILES + LESSER]))
            parts += [card.name or card_words(style, card) for card in board.hand]
            if forecast := board.forecast:
                parts += [*room_words(style, board, forecast), cost_of_turn_words(style, forecast)]
        return "\n".join(filter(None, parts))

    def _take(self, game: GameView) -> None:
        self.game = game
        self._places.follow(game.table)
        self.selection = CardSelection(
            game.table, lambda action: self._send(Act(action)), self._changed
        )

    def _changed(self) -> None:
        self._redraw()
        held = self.selection.held
        name = f"{held.name}. " if held and held.name not in self._lines().lead else ""
        self._sound.say(f"{name}{self._lines()}")

    def _advice(self) -> Advice | None:
        pending = self.selection.pending
        if pending and pending.settled:
            return None
        return self._tutorial.advise(
            self.style, self.game.table, pending.card.serial if pending else None
        )

    def _lines(self) -> Lines:
        """The prompt's words. Advice leads, but never pushes out what a discard would cost."""
        lead, rest = prompt_words(self.style, self.selection)
        advice, held = self._advice(), self.selection.held
        if not lead:
            rest = news_words(self.style, self.game.world, self.game.table)
        if advice and held and held.kind == "world":
            return Lines(lead, advice.words)
        return Lines(advice.words if advice else lead, rest)

    def _announce_arrivals(self) -> None:
        """Opens a sheet for The Walker and for the Door, as each first comes."""
        for card in self.game.table.hand:
            if card.template in (WALKER, DOOR) and card.template not in self._met:
                self._met.add(card.template)
                self._open(sheets.arrival(self.style, self._overlay.size, self.palette, card))

    def _look_closer(self) -> None:
        if card := self.selection.held:
            self._open(sheets.close_up(self.style, self._overlay.size, self.palette, card))

    def _read_on(self, way_on: tuple[str, Action] | None) -> None:
        self._open(sheets.WordsSheet(self.style, self._overlay.size, str(self._lines()), way_on))

    def _explain(self) -> None:
        size, board = self._overlay.size, self.game.table
        self._open(
            sheets.StateSheet(
                self.style, size, self.palette, board, self.open_help, self._open_pile
            )
        )

    def _open_pile(self, pile: str) -> None:
        size, board = self._overlay.size, self.game.table
        self._open(sheets.PileSheet(self.style, size, self.palette, board, pile))

    def _end_turn(self) -> None:
        board, end_turn = self.game.table, self.selection.end_turn
        if board.forecast and board.forecast.loss:
            size = self._overlay.size
            self._open(sheets.LossWarning(self.style, size, board, board.forecast, end_turn))
        else:
            end_turn()

    def open_help(self) -> None:
        self._open(HelpSheet(self.style, self._overlay.size, self.game.world))

    def _open(self, sheet: sheets.BoardSheet | HelpSheet) -> None:
        self._overlay.read_out(sheet, sheet.words)


def _interface_sound(board: BoardView) -> SoundName | None:
    """The one sound for the last action: that of the greatest thing that it did."""
    kinds = {event.kind for event in board.events if event.kind != "hp" or event.amount < 0}
    sounds: dict[str, SoundName] = {
        "won": "win",
        "cleared": "clear",
        "progress": "hit",
        "hp": "hit",
        "drawn": "deal",
        "played": "flip",
    }
    return next((name for kind, name in sounds.items() if kind in kinds), None)
