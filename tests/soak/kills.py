"""Kills a kiosk at random moments. Run it with `python -m tests.soak.kills [KILLS]`.

Each life is a child process on the same data folder. It opens what the last one left, and then
plays a story while it installs and rolls back another. It tells of each write before and after,
so the next life must find the last write that ended, or else one that had begun since.
"""

import asyncio
import hashlib
import itertools
import json
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from hardware.bus import Bus
from kiosk.examples import examples
from kiosk.package.story import load_story
from kiosk.site.bindings import BindingStore
from kiosk.site.installs import DefaultStories
from kiosk.site.installs.live_library import LiveLibrary
from kiosk.storage.store import JsonText, Store
from tests.rigs.forks import Fork
from tests.rigs.live_library import TAG, story
from tests.rigs.random_commands import any_command
from tests.rigs.visits import StoredVisit

KINDS = {"the-other-mitten": "cards", "do-not-disturb-the-whale": "reign", "three-doors": "game"}
INSTALLED = "installed"
VERSIONS = 4
MOST_SAVES, MOST_INSTALLS = 20, 2
LONGEST_START = 0.03


def digest(save):
    save = json.loads(save) if isinstance(save, JsonText) else save
    return save and hashlib.sha1(json.dumps(save).encode()).hexdigest()


def film(version):
    """Large enough for a kill to land in the middle of its copy."""
    return random.Random(version).randbytes(500_000)


class Site:
    """All that is made once, before the first fork."""

    def __init__(self, folder):
        self.data = folder / "data"
        self.stories = {KINDS[p.name]: load_story(p) for p in examples() if p.name in KINDS}
        self.versions = [story(folder, version) for version in range(VERSIONS)]
        for version, path in enumerate(self.versions):
            (path / "assets").mkdir()
            (path / "assets/film.mp4").write_bytes(film(version))
            # An install leaves out whatever the story does not name.
            with (path / "story/main.rea").open("a") as script:
                script.write("[>The wheel < assets/film.mp4]\n")
        store = Store(self.data / "wayside.db")
        BindingStore(store).add(load_story(self.versions[0]), TAG)
        # So that no life spends itself on imports.
        self.live_library(store).installs.prepare(self.versions[1])
        store.close()

    def live_library(self, store):
        return LiveLibrary.open(store, self.data, DefaultStories(self.versions[:1]))


class TellingStore(Store):
    def __init__(self, path, tell):
        super().__init__(path)
        self._tell = tell

    @contextmanager
    def writing(self, name, value):
        self._tell("begun", name, value)
        yield
        assert not self.trouble, self.trouble
        self._tell("ended", name, value)

    def save_visit(self, story, save):
        with self.writing(story, digest(save)):
            super().save_visit(story, save)

    def erase_visit(self, story):
        with self.writing(story, None):
            super().erase_visit(story)


class Life:
    """In the child. To make one is to check all that the last one left."""

    def __init__(self, site, seed, tell):
        self.site, self.chance = site, random.Random(seed)
        self.store = store = TellingStore(site.data / "wayside.db", tell)
        live_library = site.live_library(store)
        self.installs, (edition,) = live_library.installs, live_library.library.editions
        assert store.lasts
        assert not store.trouble, store.trouble
        version = int(edition.story.package.version)
        assert (edition.path / "assets/film.mp4").read_bytes() == film(version)
        assert list(BindingStore(store).of(edition.story)) == [TAG]
        found = {INSTALLED: edition.name}
        for each in site.stories.values():
            save = store.load_visit(each.package.id)
            found[each.package.id] = digest(save)
            if save and save["step"]:
                assert StoredVisit(each, store, Bus()).resumed
        tell("opened", found)

    async def run(self, kind, *, installs):
        staff = random.Random(self.chance.random())
        work = [asyncio.to_thread(self._install, staff)] if installs else []
        await asyncio.gather(self._play(self.site.stories[kind]), *work)

    async def _play(self, story):
        answered = asyncio.Event()
        while True:
            visit = StoredVisit(story, self.store, Bus(), seed=self.chance.getrandbits(64))
            visit.subscribe(lambda _: answered.set())
            async with asyncio.TaskGroup() as group:
                running = group.create_task(visit.run())
                while command := any_command(visit.reading, self.chance):
                    answered.clear()
                    visit.send(command)
                    await answered.wait()
                await visit.erase()
                running.cancel()

    def _install(self, chance):
        while True:
            other = self.installs.state().other
            if other and chance.random() < 0.3:
                with self.store.writing(INSTALLED, other.title):
                    self.installs.roll_back()
            else:
                version = chance.randrange(VERSIONS)
                with self.store.writing(INSTALLED, f"Mill {version}"):
                    self.installs.switch(self.installs.prepare(self.site.versions[version]))


class Witness:
    """In the parent. Knows what the disk may hold."""

    def __init__(self, site):
        self.allowed = {each.package.id: {None} for each in site.stories.values()}
        self.allowed[INSTALLED] = {"Mill 0"}
        self.under_way, self.has_opened = set(), False
        self.counts = Counter()

    def hear(self, news):
        match news:
            case ["opened", found]:
                for name, value in found.items():
                    assert value in self.allowed[name], f"A write to {name} was lost"
                    self.allowed[name] = {value}
                self.has_opened = True
                self.counts["restarts that opened"] += 1
            case ["begun", name, value]:
                self.allowed[name].add(value)
                self.under_way.add(name)
            case ["ended", name, value]:
                self.allowed[name] = {value}
                self.under_way.discard(name)
                self.counts["installs" if name == INSTALLED else f"saves of {name}"] += 1
            case _:
                raise AssertionError(news[1] if news else "The kiosk died by itself")

    def count_kill(self):
        self.counts["kills"] += 1
        self.counts["kills during a start"] += not self.has_opened
        self.counts["kills during an install"] += INSTALLED in self.under_way
        self.counts["kills during a save"] += bool(self.under_way - {INSTALLED})
        self.under_way, self.has_opened = set(), False


def follow(child, witness, name, writes):
    """Lets so many writes go by, and gives the mean time that one took, with its step."""
    times = []
    while len(times) <= writes:
        witness.hear(news := child.hear())
        if news[:2] == ["begun", name]:
            times.append(time.monotonic())
    return (times[-1] - times[0]) / writes


def kill_once(site, witness, kind, chance):
    """The moment goes by the child's own pace, so a slow machine gets as far as a fast one."""
    seed, aim = chance.random(), chance.choices(("start", "install", "save"), (1, 3, 6))[0]

    def live(tell):
        asyncio.run(Life(site, seed, tell).run(kind, installs=aim == "install"))

    with Fork(live) as child:
        if aim == "start":
            span = LONGEST_START
        elif aim == "install":
            span = follow(child, witness, INSTALLED, chance.randint(1, MOST_INSTALLS))
        else:
            name = site.stories[kind].package.id
            span = follow(child, witness, name, chance.randint(1, MOST_SAVES))
        time.sleep(chance.uniform(0, span))
        child.kill()
        for news in child:
            witness.hear(news)
    assert child.status == -signal.SIGKILL
    witness.count_kill()


def soak(folder, kills, seed):
    """Returns what happened how often. Raises `AssertionError` at the first fault."""
    site, chance = Site(folder), random.Random(seed)
    witness = Witness(site)
    for kind in itertools.islice(itertools.cycle(site.stories), kills):
        kill_once(site, witness, kind, chance)
    with Fork(lambda tell: Life(site, seed, tell)) as last:
        witness.hear(last.hear())
    witness.counts["copies left on disk"] = len(list(site.data.glob("stories/*")))
    return witness.counts


def main(kills=500):
    print(f"Seed {(seed := random.randrange(10**6))}")
    with tempfile.TemporaryDirectory() as folder:
        counts = soak(Path(folder), kills, seed)
    for name, count in sorted(counts.items()):
        print(f"{count:8,}  {name}")
    print("Nothing was lost.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
