import asyncio
import os
import shutil
from functools import partial

import pytest

from hardware.bus import Bus
from hardware.health import State
from hardware.microphone import MicrophoneAdapter, MicrophoneOptions
from tests.rigs.devices.microphone import MODEL, Microphone, silence, speech
from tests.rigs.devices.supervised import on_loop, supervised, until, values
from tests.rigs.site import FENCE, running_site

CHEST = "보물 상자"
STORY = (
    f'{{define card chest trigger=listen, match="^{CHEST}$", repeatable begin}}Gold.{{end card}}'
    + FENCE
)


@pytest.fixture
def microphone(tmp_path_factory, monkeypatch):
    rig = Microphone(tmp_path_factory.mktemp("mic"))  # A socket's path must be short.
    for name, value in rig.environment.items():
        monkeypatch.setenv(name, value)
    # Each child loads the model, which takes long on a busy machine.
    monkeypatch.setattr("tests.rigs.devices.supervised.DEADLINE_SECONDS", 300)
    monkeypatch.setattr("tests.rigs.site.DEADLINE_SECONDS", 120)
    rig.plug()
    yield rig
    rig.unplug()


def adapter_for(*patterns, **options):
    adapter = MicrophoneAdapter(MicrophoneOptions(**{"model": MODEL, "device": "pulse"} | options))
    adapter.expect(patterns)
    return adapter


@on_loop
async def test_push_to_talk_wakes_a_card_and_records_at_no_other_time(tmp_path, microphone):
    adapter = adapter_for(f"^{CHEST}$", "xyzzy", longest_seconds=30)
    signs = []
    adapter.on_listening = signs.append
    adapter.talk()
    async with running_site(tmp_path, STORY, adapter) as site:
        await site.health(State.WORKING, "cannot be heard: xyzzy.")
        await microphone.play(speech(CHEST))
        await microphone.until_open(False)
        assert signs == []

        adapter.talk()
        adapter.talk()
        await site.answers("no_match")
        assert (signs, site.said) == ([True, False], [])

        adapter.talk()
        level = partial(site.supervisor.readings, "microphone")
        loud = asyncio.create_task(until(lambda: level()["Sound level"].level > 30))
        await microphone.say(CHEST)
        await site.says("Gold.")
        await loud
        await microphone.until_open(False)
        assert signs == [True, False] * 2

        await site.choose("Sleep")
        adapter.talk()
        await microphone.say(CHEST)
        await site.choose("Wake")  # Before the pause that ends the utterance has been judged.
        await until(lambda: site.bus.dropped.fenced)
        assert site.said.count("Gold.") == 1


@on_loop
async def test_always_on_comes_back_after_an_unplug(tmp_path, microphone):
    adapter = adapter_for(CHEST, push_to_talk=False)
    async with running_site(tmp_path, STORY, adapter) as site:
        await until(lambda: adapter.listening)
        await microphone.until_open()
        microphone.unplug()
        await site.health(State.MISSING, "microphone")
        assert not adapter.listening

        microphone.plug()
        await until(lambda: adapter.listening)
        # A busy machine drops some of the sound, so it is said until it is heard.
        while "Gold." not in site.said:
            await microphone.say(CHEST)
            await microphone.play(silence(1.5))
        adapter.talk()
        assert adapter.listening
        assert "no_match" not in [view.result for view in site.views]
    assert not adapter.listening


@on_loop
async def test_silence_ends_by_itself_and_never_wakes_a_card_that_takes_anything(microphone):
    adapter, bus = adapter_for(CHEST, None, longest_seconds=1), Bus()
    async with supervised(bus, adapter) as supervisor:
        await until(lambda: supervisor.health["microphone"].state is State.WORKING)
        adapter.talk()
        await until(lambda: not adapter.listening)
        microphone.unplug()  # While idle. By the time that is noticed, any event has come.
        await until(lambda: supervisor.health["microphone"].state is State.MISSING)
        assert await values(bus) == []


@on_loop
async def test_a_damaged_model_costs_only_the_microphone(tmp_path, microphone):
    model = tmp_path / "model"
    shutil.copytree(MODEL, model, copy_function=os.symlink)
    (model / "graph/HCLr.fst").unlink()
    (model / "graph/HCLr.fst").write_bytes(b"half a download")
    adapter = adapter_for(CHEST, model=model)
    async with running_site(tmp_path, STORY, adapter) as site:
        await site.health(State.FAILED, "speech model")
        adapter.talk()
        assert not adapter.listening
        assert (await site.choose("Sleep")).choices == ("Wake",)
