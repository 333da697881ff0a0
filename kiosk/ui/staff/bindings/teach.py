"""The page that teaches the camera a thing, from a few views of it."""

import asyncio
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from PIL import Image

from hardware.health import DeviceError
from hardware.vision.model import installation_advice
from hardware.vision.process import Assessment
from hardware.vision.scene import has_changed
from kiosk.engine.bindings import Binding
from kiosk.site.bindings.names import quoted
from kiosk.ui.prompts.viewfinder import ASPECT, CameraPicture
from kiosk.ui.staff.base.sensors import camera_picture
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.bindings.model import BindingsModel
from kiosk.ui.staff.bindings.sensing import SensingPage
from kiosk.ui.toolkit.widgets.box import Box, column, row

MOST_VIEWS = 8
SHARP_WITHIN_SECONDS = 4

_VIEWS = (
    "Show the front of {card}, so that it fills the marked square.",
    "Now show it a little from the left.",
    "Now show it a little from the right.",
)
_ANOTHER_VIEW = "Show it from another side, or from further away."
_BACKGROUND = "Now take it out of the picture, or point the camera beside it."
_BLURRED = "The picture is blurred. Hold still, or move further away, and try again."
_UNCHANGED = "That looks like a view that you have taken. Move it, and try again."
_STILL_THERE = "It is still in the picture."
_PLAIN = "It has little pattern, so anything of the same kind may wake its card too."
_IS_BACKGROUND = (
    "The camera has learnt what is behind it, which would wake the card alone. "
    "Start again, and let the thing fill the marked square."
)


class TeachPage(SensingPage):
    """Takes the views, and then one without the thing, which is only a check and is not kept."""

    def __init__(self, model: BindingsModel, card: str, old: Binding | None) -> None:
        super().__init__(model, frozenset({"vision"}))
        self._card, self._old = card, old
        self._name = old.value if old and old.value in model.taught else model.name_for_thing(card)
        self._views: list[bytes] = []
        self._wanted = len(_VIEWS)
        self._background = b""
        self._assessment: Assessment | None = None

    def watch(self) -> object:
        return super().watch(), self.trouble("scan"), self._is_ready

    @property
    def _is_ready(self) -> bool:
        devices = self.staff.devices
        return bool(devices.camera and devices.recogniser and devices.recogniser.is_ready)

    def build(self, w: Widgets) -> Iterable[Box]:
        devices = self.staff.devices
        if not devices.recogniser:
            yield w.banner(installation_advice() or "This kiosk has no camera.", "warning")
        elif self._assessment:
            yield from self._verdict(w, self._assessment)
            height = min(w.height * 0.5, w.split(len(_VIEWS)).width / ASPECT - 1)
            yield w.buttons(*(_thumbnail(w, view, int(height)) for view in self._views))
        elif w.width > w.height:
            picture = camera_picture(w, devices, min(w.height * 0.85, w.width * 0.5 / ASPECT))
            beside = replace(w, width=w.width - picture.width - 3 * w.gap)
            yield row([picture, column(list(self._request(beside)), w.gap)], 3 * w.gap)
        else:
            yield from self._request(w)
            picture = camera_picture(w, devices, min(w.height * 0.5, w.width / ASPECT))
            centred = Box(w.width, picture.height)
            centred.put(picture)
            yield centred

    def actions(self, w: Widgets) -> Iterable[Box]:
        if self._views:
            yield w.button("Start again", self._start_again)
        if not self._assessment:
            take = self._begin_taking if self._is_ready else None
            yield w.button("Take it", take, icon="camera", main=True)
        elif not self._assessment.is_background:
            if len(self._views) < MOST_VIEWS:
                yield w.button("Add a view", self._add_view)
            new = Binding("vision", self._name, self._card)
            bind = partial(self.model.bind, self._old, new, self.staff.back, self._views)
            yield w.button("Bind", bind, icon="tick", main=True)

    def _request(self, w: Widgets) -> Iterator[Box]:
        taken, name = len(self._views), quoted(self.model.name_of(self._card))
        if taken < self._wanted:
            yield w.heading(f"View {taken + 1} of {self._wanted}")
            yield w.text((*_VIEWS, _ANOTHER_VIEW)[min(taken, len(_VIEWS))].format(card=name))
        else:
            yield w.heading("A last check")
            yield w.text(_BACKGROUND)
        if problem := self.refusal or self.trouble("scan") or self.trouble("vision"):
            yield w.banner(problem, "warning")
        elif not self._is_ready:
            yield w.note("The camera is getting ready…")
        elif taken < self._wanted:
            yield w.note("These pictures are kept, so leave faces out.")

    def _verdict(self, w: Widgets, assessment: Assessment) -> Iterator[Box]:
        if assessment.is_background:
            yield w.banner(_IS_BACKGROUND, "bad")
            return
        if assessment.too_like:
            others = " and ".join(map(quoted, assessment.too_like))
            advice = "The camera may know neither, or mistake one for the other."
            yield w.banner(f"It is too like {others}. {advice}", "warning")
        if assessment.is_plain:
            yield w.banner(_PLAIN, "warning")
        if not (assessment.too_like or assessment.is_plain):
            yield w.banner("The camera can tell it by its pattern.", "good")
        yield w.note(f"Tap Bind, and it will wake {quoted(self.model.name_of(self._card))}.")

    def _begin_taking(self) -> None:
        self.staff.run("Hold still…", self._take(), errors=(DeviceError,))

    async def _take(self) -> None:
        if not (recogniser := self.staff.devices.recogniser):
            return
        is_view, self.refusal = len(self._views) < self._wanted, ""
        try:
            async with asyncio.timeout(SHARP_WITHIN_SECONDS):
                picture = await recogniser.take_picture(must_be_sharp=is_view)
        except TimeoutError:
            self.refusal = _BLURRED
            return
        if not await asyncio.to_thread(_is_new_view, picture, self._views):
            self.refusal = _UNCHANGED if is_view else _STILL_THERE
            return
        if is_view:
            self._views.append(picture)
        else:
            self._background = picture
        if self._background and len(self._views) == self._wanted:
            self._assessment = await recogniser.assess(self._name, self._views, self._background)

    def _add_view(self) -> None:
        self._wanted, self._assessment = self._wanted + 1, None
        self.staff.refresh()

    def _start_again(self) -> None:
        self._views, self._wanted, self._background = [], len(_VIEWS), b""
        self._assessment, self.refusal = None, ""
        self.staff.refresh()


def _is_new_view(picture: bytes, views: list[bytes]) -> bool:
    """Whether a picture differs from the views. Two alike would match, and pass for a pattern."""
    new, *taken = (Image.open(io.BytesIO(each)).convert("L") for each in (picture, *views))
    return all(has_changed(each, new) for each in taken)


def _thumbnail(w: Widgets, view: bytes, height: int) -> Box:
    picture = CameraPicture(w.style, height * ASPECT, height)
    picture.show(Image.open(io.BytesIO(view)))
    return picture
