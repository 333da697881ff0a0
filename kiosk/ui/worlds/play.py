"""Play in a world: the choice of one, its opening, its board and its outcome."""

from dataclasses import replace
from functools import partial

from kiosk.engine.commands import Choose, Command, GoOn
from kiosk.engine.view import Block, GameView
from kiosk.ui.base.bar import Extra
from kiosk.ui.story.answer_panel import AnswerPanel
from kiosk.ui.story.context import VisitContext
from kiosk.ui.story.overlay import Overlay
from kiosk.ui.story.page_parts import PageParts
from kiosk.ui.story.page_state import InterludeContent, PageState, SavedPage
from kiosk.ui.story.play import Interlude, PlayMode, ScreenActions, framed
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box, FadeIn, Size
from kiosk.ui.worlds.art.theme import theme_of
from kiosk.ui.worlds.game_screen import GameScreen
from kiosk.ui.worlds.pages.opening import opening_page, opening_words
from kiosk.ui.worlds.pages.outcome import outcome_page, outcome_words
from kiosk.ui.worlds.pages.select import select_page, select_words
from kiosk.ui.worlds.tutorial import Tutorial


class WorldPlay(PlayMode):
    """Shows the choice of a world, and then its opening, its board and its outcome."""

    def __init__(self, context: VisitContext, overlay: Overlay, screen: ScreenActions) -> None:
        super().__init__(context, overlay, screen)
        self._tutorial = Tutorial()
        self._game_screen: GameScreen | None = None
        self._replaying: str | None = None
        """The world to select again, as soon as the worlds are offered."""
        self._saved: SavedPage | None = None

    def start(self, page: PageState, saved: SavedPage | None) -> None:
        """Takes effect at the first `rebuild`, since a game's screen needs a style."""
        self._saved = saved

    def save(self, saved: SavedPage) -> SavedPage:
        return saved.model_copy(update={"world_interludes": self._unread})

    def rebuild(self, parts: PageParts, panel: AnswerPanel, page: PageState) -> None:
        super().rebuild(parts, panel, page)
        if self._game_screen:
            self._set_theme(self._game_screen)
        else:
            self.follow(page, None)
        saved, self._saved = self._saved, None
        if saved and self._game_screen:
            self._interludes = [
                self._prose(each.prose) if each.prose else self._opening(self._game_screen)
                for each in saved.world_interludes
            ]

    def follow(self, page: PageState, sent: Command | None) -> PageState:
        view = page.view
        if game := view.game:
            if self._game_screen and _same_game(self._game_screen.game, game):
                self._game_screen.follow(game)
            else:
                self._begin(game, tuple(block for block in view.blocks if not block.aside))
        elif not view.interrupted:
            self._game_screen, self._interludes = None, []
            offered = [offer.world.id for offer in view.worlds]
            if self._replaying in offered:
                self._context.visit.send(Choose(offered.index(self._replaying), at=view.step))
        self._context.sound.accompany(self._game_screen.loops() if self._game_screen else [])
        return page

    def style(self, page: PageState) -> Style:
        screen = self._shown_game(page)
        return screen.style if screen else self._style

    def is_board(self, page: PageState) -> bool:
        return self._shown_board(page) is not None

    def room_for_bar(self) -> float:
        return self._game_screen.room_for_bar if self._game_screen else 0

    def readouts(self, page: PageState, size: Size) -> Box | None:
        screen = self._shown_board(page)
        return screen.readouts(size) if screen else None

    def extras(self, page: PageState, others: list[Extra]) -> list[Extra]:
        screen = self._shown_game(page)
        if screen is None or screen.game.table.result:
            # Between games, a folder of worlds has nothing for a scan to do.
            is_idle = self.shows(page) and not (screen and screen.game.then == "story")
            return [replace(extra, pinned=False) for extra in others] if is_idle else others
        style, has_corner = screen.style, not any(extra.handy for extra in others)
        return [
            Extra("help", style.tr("How to play"), screen.open_help, handy=has_corner),
            Extra("flag", style.tr("Give up"), partial(self._overlay.ask_give_up, style)),
            *others,
        ]

    def shows(self, page: PageState) -> bool:
        return bool(self._shown_game(page) or (page.view.worlds and not page.shows_aside))

    def build(self, page: PageState, room: Size) -> FadeIn:
        if screen := self._shown_board(page):
            return screen.board(room)
        if screen := self._shown_game(page):
            make = self._interludes[0].page if self._interludes else partial(self._outcome, screen)
            return framed(make(room))
        visit = self._context.visit
        return framed(select_page(self._style, room, page.view, visit, self._screen.send))

    def spoken(self, page: PageState) -> str:
        if screen := self._shown_board(page):
            return screen.words()
        if screen := self._shown_game(page):
            if self._interludes:
                return self._interludes[0].words()
            return outcome_words(screen.style, screen.game)
        return select_words(self._style, page.view)

    def _shown_game(self, page: PageState) -> GameScreen | None:
        """The game's screen, unless an interruption is up."""
        return self._game_screen if page.view.game and not page.shows_aside else None

    def _shown_board(self, page: PageState) -> GameScreen | None:
        screen = self._shown_game(page)
        return screen if screen and not (self._interludes or screen.game.table.result) else None

    def _begin(self, game: GameView, prose: tuple[Block, ...]) -> None:
        was, sound = self._game_screen, self._context.sound
        is_again = game.world.id in (self._replaying, was and was.game.world.id)
        self._game_screen = GameScreen(
            game, self._overlay, sound, self._tutorial, self._screen.send, self._screen.redraw
        )
        self._set_theme(self._game_screen)
        self._replaying, self._interludes = None, []
        if game.moves:
            return
        if prose:
            self._interludes.append(self._prose(prose))
        if not is_again:
            self._interludes.append(self._opening(self._game_screen))

    def _set_theme(self, screen: GameScreen) -> None:
        package = self._context.visit.story.package
        screen.set_theme(self._style, theme_of(self._style, screen.game.world, package))

    def _opening(self, screen: GameScreen) -> Interlude:
        world, on = screen.game.world, self._carry_on
        return Interlude(
            InterludeContent(),
            lambda room: opening_page(
                screen.style, room, screen.palette, world, on, screen.open_help
            ),
            lambda: opening_words(screen.style, world),
        )

    def _outcome(self, screen: GameScreen, room: Size) -> Box:
        game, go_on = screen.game, partial(self._screen.send, GoOn())

        def again() -> None:
            self._replaying = game.world.id
            go_on()

        return outcome_page(
            screen.style,
            room,
            screen.palette,
            game,
            go_on,
            again=again if game.then == "select" else None,
            finish=self._context.finish,
        )


def _same_game(one: GameView, other: GameView) -> bool:
    return (one.games, one.world.id) == (other.games, other.world.id)
