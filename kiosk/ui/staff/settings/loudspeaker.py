"""Where staff choose the loudspeaker, and try it."""

import asyncio
from collections.abc import Iterable
from functools import partial

from kiosk.health.status import sound_status
from kiosk.site.settings import SettingsError, changes
from kiosk.sound.outputs import SoundOutput
from kiosk.sound.speaker_test import SENTENCE, try_sound
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.widgets.box import Box


class LoudspeakerPage(Page):
    """Lists the sound outputs. The page has no `actions`, so that the first start can add one."""

    title = "Loudspeaker"

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._loudspeaker = staff.kiosk.loudspeaker
        self._tried: SoundOutput | None = None
        self._problems: list[str] = []
        self._order: list[str] = []
        """A newcomer goes last, so that no row moves from under a finger."""

    def watch(self) -> object:
        return self._loudspeaker.outputs(), sound_status(self._loudspeaker)

    def build(self, w: Widgets) -> Iterable[Box]:
        loudspeaker = self._loudspeaker
        outputs = loudspeaker.outputs()
        self._order += sorted({output.name for output in outputs}.difference(self._order))
        in_use = next((each for each in outputs if each.name not in loudspeaker.faults), None)
        yield self._banner(w, in_use)
        for output in sorted(outputs, key=lambda each: self._order.index(each.name)):
            choose = partial(self._choose, output)
            if output.name in loudspeaker.faults:
                yield w.row(output.name, output.detail, choose, status="bad", value="Not working")
            elif output == in_use:
                yield w.row(output.name, output.detail, choose, status="good", value="In use")
            else:
                yield w.row(output.name, output.detail, choose, icon="sound")
        yield w.note("A USB speaker or an HDMI screen appears here when it is plugged in.")

    def _banner(self, w: Widgets, in_use: SoundOutput | None) -> Box:
        item = sound_status(self._loudspeaker)
        if item.verdict != "good":
            return w.banner(item.advice, item.verdict)
        if self._tried != in_use:
            return w.banner("Tap one to choose it and to hear a test.", "waiting")
        if self._problems:
            return w.banner(" ".join(self._problems), "warning")
        received = f"You should have heard a chime and “{SENTENCE}”"
        return w.banner(f"{received} If not, check its power and volume, or tap another.", "good")

    def _choose(self, output: SoundOutput) -> None:
        self.staff.run("Playing…", self._keep_and_try(output), errors=(SettingsError,))

    async def _keep_and_try(self, output: SoundOutput) -> None:
        kiosk = self.staff.kiosk
        kiosk.settings = await asyncio.to_thread(
            changes.change, kiosk.settings, kiosk.store, {"loudspeaker": output.name}
        )
        self._problems = await try_sound(kiosk.loudspeaker, kiosk.voices)
        self._tried = output
