"""The reader: draws each view of the station, and turns taps into commands."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kivy.clock import Clock

from kiosk.engine.commands import Command, Input, TypeCode, Undo
from kiosk.engine.view import Result, View
from kiosk.ui.cards.flight import fly_to_bag
from kiosk.ui.group.company import Company, pause_of
from kiosk.ui.guard import guarded
from kiosk.ui.outside.ways import Ways
from kiosk.ui.reading.bar import Bar, Extra, TitleStrip
from kiosk.ui.reading.dock import Dock
from kiosk.ui.reading.ending import ending
from kiosk.ui.reading.media import NowPlaying
from kiosk.ui.reading.overlay import Overlay
from kiosk.ui.reading.page import Page
from kiosk.ui.reading.saved_scene import SavedScene
from kiosk.ui.reading.scene import Scene, looks_the_same
from kiosk.ui.reading.stage import Stage
from kiosk.ui.reading.staging import Staging
from kiosk.ui.reading.visit import Visit
from kiosk.ui.shell.chatter import Chatter
from kiosk.ui.shell.front import Front
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.swipe.objectives import Achieved, achieved_words
from kiosk.ui.swipe.play import SwipePlay
from kiosk.ui.table.play import WorldPlay
from kiosk.ui.widgets.box import Action, Box, Entering, Size
from kiosk.ui.widgets.notice import Notice


def _notices(kit: Kit) -> dict[Result, tuple[str, str, bool]]:
    """The words, the icon, and whether it is quiet. A refused command is a stale tap: no notice."""
    return {
        "no_match": (kit.say("That did nothing… yet"), "spark", False),
        "fenced": (kit.say("Now is not the moment"), "lock", True),
        "busy": (kit.say("Finish this card first"), "wait", True),
    }


class Reader(Front):
    overlay: Overlay

    def __init__(self, visit: Visit) -> None:
        super().__init__()
        self._visit, self._station = visit, visit.station
        self._under_signs = self._reads_aloud = False
        self._to_greet = visit.station.resumed
        saved, view = SavedScene.load(visit.station.scene), visit.station.view
        self._scene = saved.scene(view) if saved else Scene.opening(view)
        self._last_sent: Command | None = None
        self._place_in_story = 0.0
        self._chatter = Chatter(visit.bus.clock)
        self.overlay = Overlay(visit, self._send)
        self._company = Company(visit, self.overlay, self._send)
        self._reign = SwipePlay(visit, self.overlay, self._send, self._move_on)
        self._reign.follow(self._scene, None)
        self._worlds = WorldPlay(visit, self.overlay, self._send, self._move_on, self._redraw)
        if saved:
            self._reign.resume(saved)
            self._worlds.resume(saved)
        visit.sound.on_change = guarded(self._make_room_for_sound)

    def rebuild(self, kit: Kit, size: Size) -> None:
        self._kit, self.size = kit, size
        self._scene = replace(self._scene, arriving=False)
        visit, overlay, settings = self._visit, self.overlay, self._visit.settings
        overlay.rebuild(kit, size)
        self._company.rebuild(kit)
        self._notices = Box(*size)
        self._now_playing = NowPlaying(kit, visit.sound, self.width)
        self._ways = Ways(
            kit,
            size,
            self._station,
            visit.bus,
            visit.devices,
            overlay.open,
            may_claim_place=settings.visit.i_am_here,
            camera_at=settings.screen.camera_at,
            nfc_at=settings.screen.nfc_at,
        )
        page = Page(kit, overlay.taps, self._reign.card, overlay.look, visit.sound)
        dock = Dock(
            kit,
            self._send,
            overlay.cards,
            overlay.look,
            overlay.open_keyboard,
            world=self._ways.prompt,
            ending=self._ending,
            group=self._company.prompt,
        )
        self._staging = Staging(page, dock, self._turn)
        self._reign.rebuild(page, dock)
        self._worlds.rebuild(page, dock, self._scene)
        self._draw()
        self._company.deliver()
        was_aloud, self._reads_aloud = self._reads_aloud, visit.sound.read_aloud
        if not (was_aloud or isinstance(self._stage, Stage)):
            self._say_next(self._spoken())
        if self._to_greet:
            self._to_greet = False
            self._notify(kit.say("Carrying on where you left off"), "again", quiet=True)

    @property
    def talk(self) -> Action | None:
        return self._visit.talk if "listen" in self._scene.view.listening_for else None

    @property
    def swipe(self) -> Callable[[int], None] | None:
        table = self._reign.table
        return table.press_key if table and not self.overlay.children else None

    @property
    def shortcut(self) -> Action | None:
        side = self._reign.table.armed if self._reign.table else None
        return partial(self.swipe, side) if self.swipe and side is not None else None

    @property
    def awaits_others(self) -> bool:
        return pause_of(self._scene.view)[0] is not None

    def make_way(self, wanted: bool) -> None:
        self._under_signs = wanted
        self._title.make_way(wanted)
        self._notices.y = -self._kit.metrics.px(76) if wanted else 0

    def _send(self, command: Command) -> None:
        self._last_sent = command
        self._station.send(replace(command, at=self._scene.view.step))

    def follow(self, view: View) -> None:
        before, view = self._scene.view, self._company.own_part(view)
        # A sensor's stray input may be answered before the tap that was sent.
        is_stray = view.result == "no_match" and not isinstance(self._last_sent, Input | TypeCode)
        sent, self._last_sent = (None, self._last_sent) if is_stray else (self._last_sent, None)
        if (view.result == "ok" and view.blocks) or not looks_the_same(view, before):
            self.overlay.clear_widgets()
            self._notices.clear_widgets()
            scene = self._reign.follow(self._scene.after(view, sent), sent)
            self._worlds.follow(scene)
            self._enter(scene)
            self._tick_off([objective.name for objective in view.just_achieved])
            if len(view.bag) > len(before.bag):
                self._bar.glow()
            card = self._station.card
            fly_to_bag(self._kit, self._notices, self._bar.bag, before.bag, view.bag, card)
        else:
            self._scene = replace(self._scene, view=replace(view, blocks=before.blocks))
            was_refused = view.result == "refused" and self._reign.table
            is_other_pause = pause_of(view) != pause_of(before)
            if was_refused or is_other_pause or _names(self._extras()) != self._offered:
                self._redraw()
            self._offer_speech()
        notice = _notices(self._kit).get(view.result)
        if notice and self._chatter.is_visitor():
            text, icon, quiet = notice
            self._notify(text, icon, quiet=quiet)
            self._visit.sound.say(text, holds_visit=False)
        self._tell_of_group(before, view, sent)

    def _tell_of_group(self, before: View, view: View, sent: Command | None) -> None:
        company, news = self._company, self._company.news(before, view, sent)
        company.deliver()
        if news:
            self._notify(news.words, news.icon, quiet=False)
        if words := company.spoken(before, view, news, self._spoken):
            self._say_next(words)

    def _turn(self) -> None:
        self._enter(self._scene.turned())

    def _move_on(self) -> None:
        """From an interlude. An ordinary page was not read aloud when its view came."""
        self._enter(self._scene)
        if isinstance(self._stage, Stage):
            self._visit.sound.say(self._spoken())

    def _enter(self, scene: Scene) -> None:
        if isinstance(self._stage, Stage) and not self._scene.shows_aside:
            self._place_in_story = self._stage.page.offset
        self._scene = scene
        self._save_scene()
        self._draw()
        if isinstance(self._stage, Stage):
            self._find_place(self._stage, scene)
        else:
            self._say_next(self._spoken())
        # Cards on a table have entrances of their own.
        is_table = bool(self._reign.table) or self._worlds.is_at_table(scene)
        self._stage.fade_in(self._stage, calm=self._kit.calm or is_table)

    def _save_scene(self) -> None:
        saved = SavedScene(
            in_aside=self._scene.in_aside,
            card=self._scene.card,
            from_bag=self._scene.from_bag,
            reign_interludes=self._reign.unread,
            reign_news=self._reign.news,
            world_interludes=self._worlds.unread,
        )
        self._station.keep_scene(saved.dump())

    def _spoken(self) -> str:
        return self._worlds.spoken(self._scene) or self._reign.spoken(self._scene)

    def _find_place(self, stage: Stage, scene: Scene) -> None:
        if not scene.shows_aside:
            if scene.fresh:
                stage.skip(len(scene.blocks) - scene.fresh)
            else:
                stage.page.jump_to(self._place_in_story)
        elif 0 < scene.fresh < len(scene.blocks):
            stage.skip(len(scene.blocks) - scene.fresh + bool(scene.card))

    def _say_next(self, words: str) -> None:
        """In place of the view's own words, which the speaker may have yet to hear of."""
        Clock.schedule_once(lambda _: self._visit.sound.say(words))

    def _tick_off(self, names: list[str]) -> None:
        """At the foot of the card, if there is one, where it hides neither words nor dots."""
        if not names:
            return
        kit, table = self._kit, self._reign.table
        tick = Achieved(kit, names, 2 * table.card.center_x if table else self.width)
        self._notices.put(tick, top=kit.metrics.px(6))
        if table:
            tick.x = round(table.card.center_x - tick.width / 2)
            tick.y = round(table.y + table.card.y + table.card.height * 0.16)
        self._say_next(f"{achieved_words(kit, names)}\n{self._spoken()}")

    def _redraw(self) -> None:
        offset = self._stage.page.offset if isinstance(self._stage, Stage) else 0
        self._scene = replace(self._scene, arriving=False)
        self._draw()
        if isinstance(self._stage, Stage):
            self._stage.page.jump_to(offset)

    def _draw(self) -> None:
        kit, title = self._worlds.kit(self._scene), self._station.story.package.title
        wide, extras = kit.metrics.wide, self._extras()
        self._offered = _names(extras)
        is_tucked = self._tucks_bar(extras)
        self._bar = Bar(
            kit,
            self._scene.view,
            kit.metrics.touch + 2 * kit.metrics.gap if is_tucked else self.width,
            undo=partial(self._send, Undo()),
            start_over=self.overlay.ask_start_over,
            open_bag=self.overlay.open_bag,
            extras=[replace(one, handy=False) for one in extras] if is_tucked else extras,
            open_menu=self.overlay.open_menu,
        )
        size = (self._bar.spare, self._bar.height) if wide else (self.width, kit.metrics.px(80))
        if not wide and self._worlds.is_at_table(self._scene):
            size = self.width, self._bar.height
        readouts = self._worlds.readouts(self._scene, size)
        self._title = TitleStrip(kit, "" if readouts else title, *size)
        if readouts:
            self._title.put(readouts)
        if wide:
            self._bar.put(self._title)
        head = self._bar if wide else self._title
        self._band = self._sound_band()
        meters = Box(0, 0) if readouts else self._reign.meters(self._scene, self.width)
        top = head.height + self._band.height + meters.height
        room = self.width, self.height - top - (0 if wide or is_tucked else self._bar.height)
        self._stage = self._staged(room)
        self.clear_widgets()
        self._ground = Box(*self.size)
        self._ground.put(self._stage, top=top)
        self._ground.put(meters, top=top - meters.height)
        self._ground.put(self._band, top=head.height)
        self._ground.put(head, top=0)
        if not wide:
            self._ground.add_widget(self._bar)
        for layer in (self._ground, self.overlay, self._notices):
            self.add_widget(layer)
        self.make_way(self._under_signs)
        self._offer_speech()

    def _tucks_bar(self, extras: list[Extra]) -> bool:
        """Under a world's upright table, a bar that is only a menu shares the row of buttons."""
        view, is_urgent = self._scene.view, any(extra.urgent for extra in extras)
        has_more = bool(is_urgent or self.talk or view.bag or view.wallet)
        return self._worlds.is_at_table(self._scene) and not (self._kit.metrics.wide or has_more)

    def _staged(self, room: Size) -> Entering:
        """A card of a reign may start a game, so worlds go first."""
        scene = self._scene
        if stage := self._worlds.stage(scene, room):
            self._reign.table = None
            return stage
        return self._reign.stage(scene, room) or self._staging.stage(scene, room)

    def _sound_band(self) -> Box:
        """It keeps its room when a sound ends, so that nothing moves under a finger."""
        playing, metrics = self._now_playing, self._kit.metrics
        is_read = self._visit.sound.read_aloud and not self._worlds.is_at_table(self._scene)
        expected = metrics.touch + metrics.gap if is_read else 0
        band = Box(self.width, max(playing.height, expected))
        with band.canvas:
            shapes.fill(self._worlds.kit(self._scene).theme.table, band.rect)
        if playing.parent:
            playing.parent.remove_widget(playing)
        band.add_widget(playing)
        return band

    def _make_room_for_sound(self) -> None:
        if self.parent and self._now_playing.height > self._band.height:
            self._redraw()

    def _extras(self) -> list[Extra]:
        kit, overlay = self._kit, self.overlay
        extras = [*self._worlds.extras(self._scene), *self._ways.extras(self._scene.view)]
        extras += self._company.extras()
        if self._scene.view.meters:
            extras.append(Extra("crown", kit.say("Chronicle"), overlay.open_chronicle))
        if self._station.collection():
            extras.append(Extra("cards", kit.say("Collection"), overlay.open_collection))
        extras += self._visit.comfort.extras(kit, self.size, overlay.open)
        return [*extras, Extra("close", kit.say("Finish"), overlay.ask_finish)]

    def _ending(self, width: float) -> Box:
        return ending(
            self._kit,
            width,
            self._station.collection(),
            open_collection=self.overlay.open_collection,
            again=self._visit.again,
            finish=self._visit.finish,
        )

    def _offer_speech(self) -> None:
        awaited = self._scene.view.awaiting == "listen"
        self._bar.offer_speech(self.talk, awaited=awaited)

    def _notify(self, text: str, icon: str, *, quiet: bool) -> None:
        self._notices.clear_widgets()
        notice = Notice(self._kit, text, icon, self.width, quiet=quiet)
        self._notices.put(notice, top=self._kit.metrics.px(10))


def _names(extras: list[Extra]) -> list[str]:
    return [extra.words for extra in extras]
