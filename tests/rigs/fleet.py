"""A gallery as set-up leaves it: a real server, the staff's file, and kiosks to switch on."""

import asyncio
import json
from contextlib import asynccontextmanager

from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.fleet.client import FleetClient
from kiosk.fleet.connection import Connection
from kiosk.fleet.setup.folder import FOR_STAFF
from kiosk.health.status import HealthItem
from kiosk.site.settings import load_settings
from tests.rigs.live_library import Unit

CAMERA = HealthItem("Camera", "bad", "Not found")


def fleet(*arguments):
    return CliRunner().invoke(app, ["fleet", *map(str, arguments)], catch_exceptions=False)


class Gallery:
    """Staff and kiosks use the very files that set-up wrote for a secured server."""

    def __init__(self, folder, server):
        self.folder, self.staff_file = folder, server.folder / FOR_STAFF
        self._server = server

    def kiosk(self, name, own):
        return Kiosk(self.folder / name, own, self._server.pasted(name))

    def run(self, *arguments):
        return fleet(*arguments, "--settings", self.staff_file)

    def does(self, *arguments):
        result = self.run(*arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    def refuses(self, *arguments):
        result = self.run(*arguments)
        assert (result.exit_code, result.stdout) == (2, "")
        return result.stderr

    @property
    def status(self):
        return {each["name"]: each for each in json.loads(self.does("status", "--json"))["kiosks"]}

    def sheet(self, *rows):
        path = self.folder / "bindings.csv"
        path.write_text("\n".join(["card,kind,value", *rows]))
        return path


class Kiosk(Unit):
    now = 0.0

    @asynccontextmanager
    async def on(self):
        with self.started() as live_library:
            async with Connection(load_settings(self.file).fleet) as connection:
                await connection.reach()
                yield FleetClient(connection, live_library, lambda: [CAMERA], lambda: self.now)

    def comes_on(self):
        """For long enough to do each of its duties once."""

        async def once():
            async with self.on() as member, member.push_store:
                await member.push_store.reach()
                await duties(member)

        asyncio.run(once())
        return self.shows

    @property
    def codes(self):
        return {each.value: each.card for each in self.bound}


async def duties(member):
    await member.catch_up()
    await member.announce()
    await member.send_counts()
