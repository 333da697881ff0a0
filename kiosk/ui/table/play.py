"""What worlds put on the stage: the choice of one, its opening, its table and its outcome."""

from collections.abc import Callable
from functools import partial

from kiosk.engine.commands import Choose, Command, GoOn
from kiosk.engine.view import Block, GameView, paragraphs
from kiosk.ui.reading.bar import Extra
from kiosk.ui.reading.dock import Dock
from kiosk.ui.reading.interlude import Interlude, framed, prose_page
from kiosk.ui.reading.overlay import Overlay
from kiosk.ui.reading.page import Page
from kiosk.ui.reading.saved_scene import InterludeContent, SavedScene
from kiosk.ui.reading.scene import Scene
from kiosk.ui.reading.visit import Visit
from kiosk.ui.style.kit import Kit
from kiosk.ui.table.coach import Coach
from kiosk.ui.table.look import look_of
from kiosk.ui.table.opening import opening_page, opening_words
from kiosk.ui.table.outcome import outcome_page, outcome_words
from kiosk.ui.table.select import select_page, select_words
from kiosk.ui.table.sitting import Sitting
from kiosk.ui.widgets.box import Action, Box, Entering, Size


class WorldPlay:
    """`moved_on` is called as the visitor leaves an interlude, and `redraw` as they tap a card."""

    def __init__(
        self,
        visit: Visit,
        overlay: Overlay,
        send: Callable[[Command], object],
        moved_on: Action,
        redraw: Action,
    ) -> None:
        self._visit, self._overlay, self._send = visit, overlay, send
        self._moved_on, self._redraw = moved_on, redraw
        self._coach = Coach()
        self._sitting: Sitting | None = None
        self._interludes: list[Interlude] = []
        self._replaying: str | None = None
        """The world to select again, as soon as the worlds are offered."""
        self._saved: SavedScene | None = None

    @property
    def unread(self) -> tuple[InterludeContent, ...]:
        return tuple(each.content for each in self._interludes)

    def resume(self, saved: SavedScene) -> None:
        """It takes effect at the first `rebuild`, since a sitting needs a kit."""
        self._saved = saved

    def rebuild(self, page: Page, dock: Dock, scene: Scene) -> None:
        self._kit, self._page, self._dock = page.kit, page, dock
        if self._sitting:
            self._dress(self._sitting)
        else:
            self.follow(scene)
        saved, self._saved = self._saved, None
        if saved and self._sitting:
            self._interludes = [
                self._prose(each.prose) if each.prose else self._opening(self._sitting)
                for each in saved.world_interludes
            ]

    def follow(self, scene: Scene) -> None:
        view = scene.view
        if game := view.game:
            if self._sitting and _same_game(self._sitting.game, game):
                self._sitting.follow(game)
            else:
                self._begin(game, tuple(block for block in view.blocks if not block.aside))
        elif not view.interrupted:
            self._sitting, self._interludes = None, []
            offered = [offer.world.id for offer in view.worlds]
            if self._replaying in offered:
                self._visit.station.send(Choose(offered.index(self._replaying), at=view.step))
        self._visit.sound.accompany(self._sitting.loops() if self._sitting else [])

    def kit(self, scene: Scene) -> Kit:
        """In the world's look while it has the stage."""
        sitting = self._on_stage(scene)
        return sitting.kit if sitting else self._kit

    def is_at_table(self, scene: Scene) -> bool:
        return self._at_table(scene) is not None

    def readouts(self, scene: Scene, size: Size) -> Box | None:
        """They take the title's place."""
        sitting = self._at_table(scene)
        return sitting.readouts(size) if sitting else None

    def extras(self, scene: Scene) -> list[Extra]:
        sitting = self._on_stage(scene)
        if sitting is None or sitting.game.table.result:
            return []
        kit = sitting.kit
        return [
            Extra("help", kit.say("How to play"), sitting.open_help, handy=True),
            Extra("flag", kit.say("Give up"), partial(self._overlay.ask_give_up, kit)),
        ]

    def stage(self, scene: Scene, room: Size) -> Entering | None:
        """None where worlds have nothing to show."""
        if sitting := self._at_table(scene):
            return sitting.board(room)
        if sitting := self._on_stage(scene):
            page = self._interludes[0].page if self._interludes else partial(self._outcome, sitting)
            return framed(page(room))
        if scene.shows_aside:
            return None
        worlds = select_page(self._kit, room, scene.view, self._visit.station, self._send)
        return framed(worlds) if worlds else None

    def spoken(self, scene: Scene) -> str:
        """What is on the stage, for read-aloud. Empty where it is not ours."""
        if sitting := self._at_table(scene):
            return sitting.words()
        if sitting := self._on_stage(scene):
            if self._interludes:
                return self._interludes[0].words()
            return outcome_words(sitting.kit, sitting.game)
        is_selecting = scene.view.worlds and not scene.shows_aside
        return select_words(self._kit, scene.view) if is_selecting else ""

    def _on_stage(self, scene: Scene) -> Sitting | None:
        """What the world wakes goes first."""
        return self._sitting if scene.view.game and not scene.shows_aside else None

    def _at_table(self, scene: Scene) -> Sitting | None:
        sitting = self._on_stage(scene)
        return sitting if sitting and not (self._interludes or sitting.game.table.result) else None

    def _begin(self, game: GameView, prose: tuple[Block, ...]) -> None:
        was, sound = self._sitting, self._visit.sound
        is_again = game.world.id in (self._replaying, was and was.game.world.id)
        self._sitting = Sitting(game, self._overlay, sound, self._coach, self._send, self._redraw)
        self._dress(self._sitting)
        self._replaying, self._interludes = None, []
        if game.moves:
            return
        if prose:
            self._interludes.append(self._prose(prose))
        if not is_again:
            self._interludes.append(self._opening(self._sitting))

    def _dress(self, sitting: Sitting) -> None:
        package = self._visit.station.story.package
        sitting.wear(self._kit, look_of(self._kit, sitting.game.world, package))

    def _prose(self, blocks: tuple[Block, ...]) -> Interlude:
        return Interlude(
            InterludeContent(prose=blocks),
            lambda room: prose_page(self._page, self._dock, room, blocks, self._carry_on),
            lambda: "\n".join(paragraphs(blocks)),
        )

    def _opening(self, sitting: Sitting) -> Interlude:
        world, on = sitting.game.world, self._carry_on
        return Interlude(
            InterludeContent(),
            lambda room: opening_page(
                sitting.kit, room, sitting.look, world, on, sitting.open_help
            ),
            lambda: opening_words(sitting.kit, world),
        )

    def _outcome(self, sitting: Sitting, room: Size) -> Box:
        game, go_on = sitting.game, partial(self._send, GoOn())

        def again() -> None:
            self._replaying = game.world.id
            go_on()

        return outcome_page(
            sitting.kit,
            room,
            sitting.look,
            game,
            go_on,
            again=again if game.then == "select" else None,
            finish=self._visit.finish,
        )

    def _carry_on(self) -> None:
        self._interludes = self._interludes[1:]
        self._moved_on()


def _same_game(one: GameView, other: GameView) -> bool:
    return (one.games, one.world.id) == (other.games, other.world.id)
