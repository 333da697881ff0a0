import asyncio
import json
import time

from hardware.bus import Bus
from hardware.events import TriggerEvent
from kiosk.engine.bindings import Binding, Bindings
from kiosk.engine.commands import Choose, Input
from kiosk.engine.view import paragraphs
from kiosk.fleet import names, props
from kiosk.fleet.connection import Connection
from kiosk.fleet.props import Props
from kiosk.health.status import server_status
from kiosk.package.story import load_story
from kiosk.site.recent_inputs import RecentInputs
from kiosk.site.settings import parse_settings
from kiosk.storage.store import Store
from kiosk.visit.devices import Devices
from tests.rigs.devices.prop import Prop
from tests.rigs.devices.supervised import on_loop, supervised, until
from tests.rigs.nats import Server
from tests.rigs.visits import StoredVisit

STORY = """
{define card lever trigger=prop, match="^mill/lever$", repeatable begin}
It is {event.payload}.
{end card}
{define card bell trigger=scan, repeatable begin}Ding.{end card}
{define card lamp repeatable begin}Light.{end card}
The hall.
+ [Sleep] {triggers off}
- Dreams.
+ [Wake]
"""


@on_loop
async def test_props_wake_cards_and_hear_of_them(tmp_path):
    (tmp_path / "hall.rea").write_text(STORY)
    with Server(tmp_path / "server", secured=True) as server, Prop(server) as prop:
        prop.say("wayside/trigger/all/mill/lever", "retained", retain=True, qos=1)
        assert prop.follow("wayside/card/#")
        settings = parse_settings(f"[camera]\nenabled = false\n{server.toml()}")
        bus, recent, views, happenings = Bus(), RecentInputs(), asyncio.Queue(), []
        async with Connection(settings.fleet) as connection, asyncio.TaskGroup() as group:
            devices, device = Devices(settings, bus), Props(connection)
            devices.attach(device)
            visit = StoredVisit(
                load_story(tmp_path / "hall.rea"),
                Store(tmp_path / "w.db"),
                bus,
                kinds=devices.kinds,
                bindings=Bindings([Binding("prop", "switch", "lamp")]),
                observers=[device.observe, happenings.append],
                recent=recent,
            )
            visit.subscribe(views.put_nowait)
            running = [group.create_task(each) for each in (visit.run(), devices.run(visit))]
            await until(lambda: server_status(devices).state == "Connected")

            async def shown():
                return paragraphs((await views.get()).blocks)

            async def woken():
                message = await asyncio.to_thread(prop.next_heard)
                return message.topic, json.loads(message.payload)

            prop.say("wayside/trigger/porch/mill/lever", "elsewhere")
            prop.say("wayside/trigger/all/mill/lever", "down")
            assert "It is down." in await shown()
            news = {"format": 1, "kiosk": "hall", "card": "lever", "by": "prop"}
            assert await woken() == ("wayside/card/hall/lever", news)

            prop.say("wayside/trigger/hall/switch", b"\xff" * 100_000)
            assert "Light." in await shown()
            assert (await woken())[1]["card"] == "lamp"
            assert [each.value for each in recent.newest_first()] == ["switch", "mill/lever"]

            bus.publish(TriggerEvent("scan", "a private ticket"))
            assert "Ding." in await shown()
            assert await woken() == (
                "wayside/card/hall/bell",
                news | {"card": "bell", "by": "scan"},
            )

            visit.send(Choose(0))
            await shown()
            prop.say("wayside/trigger/all/mill/lever")
            await until(lambda: Input("prop", behind_fence=True) in [h.command for h in happenings])
            assert views.empty()

            server.kill()
            await until(lambda: server_status(devices).state == "Not answering")
            assert "prop" not in devices.available
            devices.supervisor.want(frozenset())
            await until(lambda: devices.health["server"].state == "idle")
            devices.supervisor.want(devices.kinds)
            await until(lambda: server_status(devices).state == "Not answering")
            server.start()
            await until(lambda: server_status(devices).state == "Connected")
            for task in running:
                task.cancel()


@on_loop
async def test_a_message_that_was_held_up_does_not_fire(tmp_path, monkeypatch):
    monkeypatch.setattr(props, "PULSE_SECONDS", 0.05)
    lost = 0
    bus = Bus(clock=lambda: time.monotonic() + lost)
    with Server(tmp_path, secured=True) as server, Prop(server) as prop:
        async with (
            Connection(server.settings()) as connection,
            supervised(bus, Props(connection)) as supervisor,
        ):
            await until(lambda: supervisor.health["server"].state == "working")
            arrived = await connection.client.subscribe(f"{names.TRIGGERS}.>")
            for _ in range(2):  # The first ping overtakes the subscription.
                await connection.client.flush()
            prop.say("wayside/trigger/all/late")
            assert prop.follow("wayside/card/#")  # So the server has passed it on.
            lost = 10
            await arrived.next_msg(20)
            while not bus.pending:
                prop.say("wayside/trigger/all/fresh")
                await asyncio.sleep(0.02)
            assert bus.take().event.value == "fresh"
