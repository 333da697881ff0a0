"""A staff page whose job goes on to its next phase at each input."""

import asyncio

from kiosk.progress import phase
from kiosk.ui.staff.base.page import Page


class LongJobPage(Page):
    def shown(self):
        self._inputs = asyncio.Queue()

    def build(self, w):
        yield w.button("Start", lambda: self.staff.run("Copying and checking…", self._job()))

    def on_arrival(self, arrival):
        self._inputs.put_nowait(arrival)

    async def _job(self):
        with phase("Copying files", 3) as add_done:
            add_done(2)
            await self._inputs.get()
        with phase("Checking the story"):
            await self._inputs.get()
        return "All is there."
