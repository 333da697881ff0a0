"""The stops on a map, with a walk and its hit rates laid over them. `map.js` draws them."""

import asyncio
import json
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from nicegui import events, ui

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.authoring.exhibit.model import USUAL_RADIUS, ObjectPlace
from kiosk.field.recording.folder import WalkFolder
from kiosk.field.replay.hit_rates import PlaceRate
from kiosk.studio.edits import ValueAddress, add_object, object_with_id
from kiosk.studio.guard import TILE_SERVER
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.tab import BrowserTab
from kiosk.studio.pages.widgets import box, button, labelled, note, panel
from kiosk.studio.walks import RUNS, line_of, rates_of

_NEW = "+"
_MAP_OPTIONS = {"maxZoom": 21, "zoomSnap": 0.25}
_OF_STOPS = "Drag a stop to move it. Click it to zoom in, and drag its white dot to resize it."
_GOOD_RATE = 0.95
_MOST_STOPS_LISTED = 200


class MapPage(DraftPage):
    section = "map"

    def __init__(self, tab: BrowserTab, number: str, chosen: str) -> None:
        super().__init__(tab, number, chosen)
        self._walk: Path | None = None
        self._line: list[tuple[float, float]] = []
        self._rates: dict[str, PlaceRate] = {}

    async def draw(self) -> None:
        self._exhibit = self.draft.exhibit
        self.heading("Map")
        with box("toolbar"):
            centre = ui.input("Go to latitude, longitude", placeholder="53.12, -4.11")
            centre.props("outlined dense stack-label")
            centre.on("keydown.enter", lambda: self._centre_on(centre.value or ""), [])
            button("Go", lambda: self._centre_on(centre.value or ""))
            self._tiles = ui.switch("Street map, from the internet", on_change=lambda: self._show())
        with box("beside"):
            self._map = ui.leaflet((30, 0), 2, options=_MAP_OPTIONS).classes("map")
            labelled(self._map, "Map. The arrow keys move it, and Enter puts a stop in its middle.")
            self._map.clear_layers()
            self._map.on("init", lambda: self._show(fit=True), [])
            self._map.on("placed", self._placed).on("dragged", self._dragged)
            with box("stack"):
                with panel("Stops", _OF_STOPS):
                    self._target = ui.select([], label="A click on the map places", with_input=True)
                    self._target.props("outlined dense stack-label")
                    self._list = box("stops")
                self._draw_walks()

    def _draw_walks(self) -> None:
        what = (
            "Add a recorded walk or a GPX file to see how often each stop would fire. "
            f"It is replayed {RUNS} times, with the errors that GPS has."
        )
        with panel("Hit rates", what):
            walks = WalkFolder(self.workspace.installs.data).finished()
            if walks:
                names = {str(each.path): f"Walk {each.number}" for each in walks}
                choice = ui.select(names, label="Recorded on this kiosk").props("outlined dense")
                choice.on_value_change(lambda event: self._lay_over(Path(event.value)))
            with box("buttons"):
                self.upload("Add a walk", self._lay_over)
                self._again = button("Replay", self._replay, "replay")
                self._again.visible = bool(self._walk)

    def _show(self, *, fit: bool = False) -> None:
        if self.is_closed:
            return
        exhibit, stops = self._exhibit, []
        titles = {each.id: exhibit.first(each.title) or "" for each in exhibit.objects}
        chosen = self.chosen or self._target.value
        self._target.set_options({_NEW: "A new stop"} | titles)
        self._target.value, self.chosen = chosen if chosen in titles else _NEW, ""
        with self._list.clear():
            for each, place in exhibit.stops():
                rate = self._rates.get(each.id)
                tone = "" if not rate else "good" if rate.right >= _GOOD_RATE else "problem"
                label = titles[each.id] + (f" · {rate.right:.0%}" if rate else "")
                stops.append(place.model_dump() | {"id": each.id, "label": label, "tone": tone})
                if len(stops) <= _MOST_STOPS_LISTED:
                    ui.link(titles[each.id], self.address(f"objects/{each.id}")).classes("title")
                    size = "An outline" if place.polygons else f"{place.radius:g} m"
                    fires = f" · Fires on {rate.right:.0%} of walks. {rate.advice}" if rate else ""
                    note(size + fires).classes(tone)
            if not stops:
                note("There are no stops yet.")
        chart = exhibit.map and exhibit.map.model_dump() | {
            "url": self.media_address(exhibit.map.picture)
        }
        tiles = self._tiles.value and f"{TILE_SERVER}/{{z}}/{{x}}/{{y}}.png"
        scene = {"stops": stops, "walk": self._line, "paths": exhibit.paths, "chart": chart}
        scene |= {"tiles": tiles, "fit": fit}
        self.tab.client.run_javascript(f"drawScene({self._map.id}, {json.dumps(scene)})")

    async def _centre_on(self, text: str) -> None:
        try:
            latitude, longitude = map(float, text.replace(",", " ").replace("−", "-").split())
            ObjectPlace(latitude=latitude, longitude=longitude)
        except ValueError:
            advice = "Type a latitude and a longitude in degrees, such as 53.12, -4.11."
            self.tab.tell("That is not a place", [advice])
        else:
            await self._map.initialized()
            self._map.run_map_method("setView", [latitude, longitude], 17, {"animate": False})

    async def _placed(self, event: events.GenericEventArguments) -> None:
        with self.working():
            if (object_id := self._target.value) not in (_NEW, None):
                self._target.value = _NEW
                await self._put(object_id, event.args)
                return
            taken = {title for each in self._exhibit.objects for title in each.title.values()}
            titles = (f"Stop {n}" for n in count(len(list(self._exhibit.stops())) + 1))
            title = next(each for each in titles if each not in taken)
            add = partial(add_object, title=title, place=ObjectPlace(**event.args))
            await self.edit(f"Add {title}", add)
            self._follow()

    async def _dragged(self, event: events.GenericEventArguments) -> None:
        with self.working():
            await self._put(event.args.pop("id"), event.args)

    async def _put(self, object_id: str, numbers: dict[str, float]) -> None:
        exhibit, address = self._exhibit, ValueAddress(object_id, ("place",))
        seen = address.read(exhibit)
        if seen and seen["polygons"]:
            raise ExhibitError("It has an outline. Remove that on its own page first.")
        new = (seen or {"radius": USUAL_RADIUS}) | numbers
        description = f"Place of {exhibit.first(object_with_id(exhibit, object_id).title)}"

        def write(old: Any) -> None:
            self.draft.edit(description, self.tab.id, partial(address.write, old=old, new=new))

        if await self.save_over(f"“{description}”", seen, write):
            self._rates.pop(object_id, None)
            self._follow()

    def _follow(self) -> None:
        self._exhibit = self.draft.exhibit
        self._show()

    async def _lay_over(self, walk: Path) -> None:
        with self.working("Reading…"):
            self._line, self._rates = await asyncio.to_thread(line_of, walk), {}
            self._walk, self._again.visible = walk, True
            self._show(fit=True)
            await self._replay()

    async def _replay(self) -> None:
        if self._walk and any(self._exhibit.stops()):
            with self.working("Replaying…"):
                self._rates = await asyncio.to_thread(rates_of, self.draft, self._walk)
                self._follow()
