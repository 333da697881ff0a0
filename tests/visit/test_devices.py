import asyncio
import contextlib
from dataclasses import replace
from functools import partial

import pytest

from hardware.bus import Bus
from hardware.events import TriggerEvent
from hardware.health import DeviceMissingError, State
from kiosk.engine.bindings import Binding, Bindings
from kiosk.health.doctor import try_devices
from kiosk.package.story import load_story
from kiosk.site.settings import parse_settings
from kiosk.storage.store import Store
from kiosk.visit.devices import Devices
from tests.rigs.devices.plugins import declare_adapter, install_scent, scent_example
from tests.rigs.devices.supervised import on_loop, until
from tests.rigs.site import Site
from tests.rigs.visits import StoredVisit


class Gadget:
    """An adapter with a microphone's ear and a buzzer's voice, which notes what it is told."""

    name = "gadget"
    listening = push_to_talk = False
    on_listening = talk = print

    def __init__(self, *kinds):
        self.kinds = frozenset(kinds)
        self.plugged_in = True
        self.phrases, self.patterns, self.blinks = None, [], 0

    async def run(self, link):
        while self.plugged_in:
            link.working()
            await asyncio.sleep(0.002)
        raise DeviceMissingError("Plug it in.")

    def expect(self, patterns):
        self.phrases = patterns

    def vibrate(self, pattern):
        self.patterns.append(tuple(pattern))

    def blink(self):
        self.blinks += 1


def only(adapter):
    return replace(parse_settings(""), devices={adapter.name: lambda: adapter})


@contextlib.asynccontextmanager
async def running(folder, story, settings):
    (folder / "site.rea").write_text(story)
    bus = Bus()
    devices = Devices(settings, bus)
    visit = StoredVisit(load_story(folder / "site.rea"), Store(folder / "site.db"), bus)
    site = Site(bus, visit, devices)
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(visit.run()), group.create_task(devices.run(visit))]
        yield site
        for task in tasks:
            task.cancel()


@on_loop
async def test_the_manuals_plugin_installs_and_wakes_a_card(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(install_scent(tmp_path))
    example = scent_example()
    settings = parse_settings(example.settings, tmp_path / "settings.toml")
    async with running(tmp_path, example.story, settings) as site:
        await site.health(State.MISSING, "Start the recogniser", name="scent")
        (tmp_path / "smelt.txt").write_text("tea\n")
        await site.says("The teapot clears its throat.")
        assert site.supervisor.health["camera"].state is State.IDLE


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("absent", "import no_such_library", "No module named 'no_such_library'"),
        ("quitter", "raise SystemExit('Bye')", "SystemExit: Bye"),
        ("clumsy", "def Adapter(options): 1 / 0", "ZeroDivisionError"),
        ("hollow", "def Adapter(options): return options", "kinds"),
        ("impostor", "from hardware.camera.adapter import CameraAdapter as Adapter", "'impostor'"),
    ],
)
@on_loop
async def test_a_broken_plugin_is_reported_and_the_story_goes_on(
    tmp_path, monkeypatch, caplog, name, source, cause
):
    declare_adapter(tmp_path, name, source)
    monkeypatch.syspath_prepend(tmp_path)
    assert not parse_settings("").broken
    async with running(tmp_path, "* [Go]\n- Gone.", parse_settings(f"[{name}]")) as site:
        await site.health(State.FAILED, cause, name=name)
        await site.choose("Go")
    assert cause in caplog.text


@on_loop
async def test_devices_hear_the_storys_phrases_and_buzz_and_blink_for_it(tmp_path):
    story = """
{define card door trigger=listen, match="open sesame" begin}{vibrate 200}It opens.{end card}
* [Leave]
"""
    gadget = Gadget("listen", "vibration")
    async with running(tmp_path, story, only(gadget)) as site:
        await site.health(State.WORKING)
        assert (gadget.phrases, gadget.blinks) == (("open sesame",), 0)
        site.bus.publish(TriggerEvent("listen", "open sesame"))
        await site.says("It opens.")
        site.bus.publish(TriggerEvent("listen", "barley"))
        await site.answers("no_match")
        assert (gadget.patterns, gadget.blinks) == ([(200,)], 2)


@on_loop
async def test_has_follows_the_devices_health(tmp_path):
    story = """
{define card tag trigger=nfc begin}A tag.{end card}
{define card ask trigger=ask, repeatable begin}{has("nfc")} {has("gps")}{end card}
* [Leave]
"""
    gadget = Gadget("nfc")
    async with running(tmp_path, story, only(gadget)) as site:
        for plugged_in, state in [(True, "working"), (False, "missing"), (True, "working")]:
            gadget.plugged_in = plugged_in
            await site.health(State(state))
            site.bus.publish(TriggerEvent("ask"))
            await site.says(f"{str(plugged_in).lower()} false")


@on_loop
async def test_keys_run_whatever_the_story(tmp_path):
    async with running(tmp_path, "The end.", only(Gadget("controls"))) as site:
        await site.health(State.WORKING)


@on_loop
async def test_a_checkup_gives_up_on_a_device_that_never_answers():
    gadget = Gadget("nfc")
    gadget.run = lambda _: until(lambda: False)
    health = await try_devices(Devices(only(gadget), Bus()), None, patience=0.01)
    assert health["gadget"].state is State.HUNG


@on_loop
async def test_the_microphone_expects_bound_phrases_but_is_free_for_staff(tmp_path):
    gadget = Gadget("listen")
    async with running(
        tmp_path, "{define card owl begin}Hoo.{end card}\n* [Go]", only(gadget)
    ) as site:
        await site.health(State.IDLE)
        site.supervisor.want_for_staff({"listen"})
        await site.health(State.WORKING)
        assert (gadget.phrases, site.supervisor.adapter_for("listen")) == ((None,), gadget)
        site.supervisor.want_for_staff(())
        await site.health(State.IDLE)
        site.visit.rebind(Bindings([Binding("listen", "Wise owl!", "owl")]))
        await site.health(State.WORKING)
        assert gadget.phrases == ("wise owl",)


@on_loop
async def test_a_device_whose_table_changes_is_closed_before_it_is_opened_again():
    log = []

    class Logged(Gadget):
        def __init__(self, name, table):
            super().__init__("controls")
            self.name, self._called = name, f"{name}{table}"

        async def run(self, link):
            log.append(f"+{self._called}")
            link.on_exit(lambda: log.append(f"-{self._called}"))
            await super().run(link)

    def site(**tables):
        builds = {name: partial(Logged, name, table) for name, table in tables.items()}
        return replace(parse_settings(""), devices=builds, document=tables)

    devices = Devices(site(a=1, b=1), Bus())
    devices.rest(frozenset())
    supervising = asyncio.create_task(devices.run())
    for settings, steps in [(site(a=2, b=1), 2), (site(a=2, c=1), 4), (site(a=2, b=1, c=1), 6)]:
        await until(lambda steps=steps: len(log) == steps)
        devices.fit(settings)
        assert set(devices.health) == set(settings.devices)
    await until(lambda: len(log) == 7)
    assert (log[2:4], sorted(log[4:6]), log[6:]) == (["-a1", "+a2"], ["+c1", "-b1"], ["+b1"])
    supervising.cancel()
