"""The reader: draws each view of the station, and turns taps into commands."""

from dataclasses import replace
from functools import partial

from kiosk.engine.commands import Command, Undo
from kiosk.engine.view import Result, View
from kiosk.station.station import Station
from kiosk.ui.bar import Bar, TitleStrip
from kiosk.ui.box import Action, Box
from kiosk.ui.dock import Dock
from kiosk.ui.kit import Kit
from kiosk.ui.notice import Notice
from kiosk.ui.overlay import Overlay
from kiosk.ui.page import Page
from kiosk.ui.scene import Scene, looks_the_same
from kiosk.ui.sheets import Size
from kiosk.ui.staging import Staging


def _notices(kit: Kit) -> dict[Result, tuple[str, str, bool]]:
    """The words, the icon, and whether it is quiet. A refused command is a stale tap: no notice."""
    return {
        "no_match": (kit.say("That did nothing… yet"), "spark", False),
        "fenced": (kit.say("Now is not the moment"), "lock", True),
        "busy": (kit.say("Finish this card first"), "wait", True),
    }


class Reader(Box):
    """`talk` opens the microphone, where there is one that waits to be asked."""

    def __init__(self, kit: Kit, station: Station, size: Size, talk: Action | None) -> None:
        super().__init__(*size)
        self._station, self._talk = station, talk
        self._under_signs = False
        self._scene = Scene.opening(station.view)
        self._last_sent: Command | None = None
        self._place_in_story = 0.0
        self.rebuild(kit, size)
        if station.resumed:
            self._notify(kit.say("Carrying on where you left off"), "again", quiet=True)
        station.subscribe(self._show)

    def rebuild(self, kit: Kit, size: Size) -> None:
        """Draw the same view again, in another size or style."""
        self._kit, self.size = kit, size
        self._scene = replace(self._scene, arriving=False)
        self.overlay = overlay = Overlay(kit, size, self._station, self._send)
        self._notices = Box(*size)
        page = Page(kit, overlay.taps, self._station.card, overlay.look)
        dock = Dock(
            kit,
            self._send,
            overlay.cards,
            overlay.look,
            overlay.open_keyboard,
            self._station.restart,
            push_to_talk=self._talk is not None,
        )
        self._staging = Staging(page, dock, self._turn)
        self._draw()

    @property
    def talk(self) -> Action | None:
        """What the Speak button does, while there is one."""
        return self._talk if "listen" in self._scene.view.listening_for else None

    def top_layer(self) -> Box:
        return next(iter(self.overlay.children), self._story)

    def make_way(self, wanted: bool) -> None:
        """Leave the title's place to the signs, or take it back."""
        self._under_signs = wanted
        self._title.make_way(wanted)
        self._notices.y = -self._kit.metrics.px(76) if wanted else 0

    def _send(self, command: Command) -> None:
        self._last_sent = command
        self._station.send(replace(command, at=self._scene.view.step))

    def _show(self, view: View) -> None:
        before = self._scene.view
        sent, self._last_sent = self._last_sent, None
        if (view.result == "ok" and view.blocks) or not looks_the_same(view, before):
            self.overlay.clear_widgets()
            self._notices.clear_widgets()
            self._enter(self._scene.after(view, sent))
            if len(view.bag) > len(before.bag):
                self._bar.glow()
        else:
            self._scene = replace(self._scene, view=replace(view, blocks=before.blocks))
            self._offer_speech()
        if notice := _notices(self._kit).get(view.result):
            text, icon, quiet = notice
            self._notify(text, icon, quiet=quiet)

    def _turn(self) -> None:
        self._enter(self._scene.turned())

    def _enter(self, scene: Scene) -> None:
        if not self._scene.in_aside:
            self._place_in_story = self._stage.page.offset
        self._scene = scene
        self._draw()
        if not scene.in_aside:
            if scene.fresh:
                self._stage.skip(len(scene.blocks) - scene.fresh)
            else:
                self._stage.page.jump_to(self._place_in_story)
        elif 0 < scene.fresh < len(scene.blocks):
            self._stage.skip(len(scene.blocks) - scene.fresh + bool(scene.card))
        self._stage.fade_in(self._stage)

    def _draw(self) -> None:
        kit, title = self._kit, self._station.story.package.title
        wide = kit.metrics.wide
        self._bar = Bar(
            kit,
            self._scene.view,
            self.width,
            undo=partial(self._send, Undo()),
            start_over=self.overlay.ask_start_over,
            open_bag=self.overlay.open_bag,
        )
        if wide:
            self._title = TitleStrip(kit, title, self._bar.spare, self._bar.height)
            self._bar.put(self._title)
        else:
            self._title = TitleStrip(kit, title, self.width, kit.metrics.px(80))
        head = self._bar if wide else self._title
        room = self.width, self.height - head.height - (0 if wide else self._bar.height)
        self._stage = self._staging.stage(self._scene, room)
        self.clear_widgets()
        self._story = Box(*self.size)
        self._story.put(self._stage, top=head.height)
        self._story.put(head, top=0)
        if not wide:
            self._story.add_widget(self._bar)
        for layer in (self._story, self.overlay, self._notices):
            self.add_widget(layer)
        self.make_way(self._under_signs)
        self._offer_speech()

    def _offer_speech(self) -> None:
        awaited = self._scene.view.awaiting == "listen"
        self._bar.offer_speech(self.talk, awaited=awaited)

    def _notify(self, text: str, icon: str, *, quiet: bool) -> None:
        self._notices.clear_widgets()
        notice = Notice(self._kit, text, icon, self.width, quiet=quiet)
        self._notices.put(notice, top=self._kit.metrics.px(10))
