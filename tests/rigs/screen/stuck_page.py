"""A staff page whose job never ends, as on a dead USB stick."""

import asyncio

from kiosk.ui.staff.base.page import Page


class StuckPage(Page):
    def shown(self):
        self.staff.run("Reading the stick…", asyncio.Event().wait())

    def build(self, w):
        return ()
