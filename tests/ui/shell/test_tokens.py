import asyncio

from tests.rigs.nats import Server
from tests.rigs.screen.window import Kiosk
from tests.rigs.tokens import ANN, BEN, SECRET, Gallery, edition

KEPT = "Your place is kept. Show this again to carry on."
BACK = "Welcome back. Here is where you were."
MOVED = "The story has gone on at another kiosk."
SETTINGS = r"""
scanner = true
[camera]
enabled = false
[tokens]
tickets = 'T-\d+'
"""


async def read_on_in_the_attic(folder, server):
    async with Gallery(folder, server) as gallery:
        attic = await gallery.booth("attic")
        await gallery.has(1)
        assert (await attic.show(ANN), attic.page) == ("back", "yard")
        assert attic.visitor.preferences.text_scale == 1.5
        await attic.step()
        await gallery.has(2)


def test_a_ticket_takes_a_reading_from_the_screen_to_another_kiosk_and_back(tmp_path):
    story, large = edition(tmp_path).path, {"text_scale": 1.5}
    with Server(tmp_path / "server", secured=True) as server:
        settings = f"{SETTINGS}{server.toml()}secret = '{SECRET}'\n"
        with Kiosk(
            tmp_path, story, size=(800, 480), settings=settings, begin=False, preferences=large
        ) as kiosk:
            with kiosk.answered_with(KEPT):
                kiosk.type(ANN)
            kiosk.tap("On")
            with kiosk.answered_with(MOVED):
                asyncio.run(read_on_in_the_attic(tmp_path, server))
            kiosk.see(kind="Attract")

            with kiosk.answered_with(BACK):
                kiosk.type(ANN)
            kiosk.see("The stair.")
            with kiosk.answered_with(KEPT):
                kiosk.type(BEN)
            kiosk.see("The gate.")

            kiosk.menu("Scan")
            kiosk.tap("Type a code")
            with kiosk.answered_with(BACK):
                kiosk.type(ANN)
            kiosk.see("The stair.")
            assert ANN not in kiosk.log
