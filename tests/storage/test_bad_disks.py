"""Whatever befalls the disk, a visitor can read on, the next begins afresh, and staff are told."""

import asyncio
import os
import resource
import tempfile
from pathlib import Path

import pytest

from hardware.bus import Bus
from kiosk.engine.commands import Choose
from kiosk.engine.view import paragraphs
from kiosk.health.status import database_status
from kiosk.package.story import load_story
from kiosk.storage.store import Store
from tests.rigs.forks import in_a_fork
from tests.rigs.live_library import story
from tests.rigs.visits import StoredVisit

NOBODY = 65534


def full(data):
    """No file may be written to, though it can be made."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def read_only(data):
    """Files that are open already are taken away too, as they are when a failing card locks."""
    for link in Path("/proc/self/fd").iterdir():
        if link.resolve() in (data / "wayside.db", data / "wayside.db-wal"):
            os.dup2(os.open(link.resolve(), os.O_RDONLY), int(link.name))
    for path in (*data.iterdir(), data):
        path.chmod(0o555)
    if os.geteuid() == 0:
        os.setuid(NOBODY)


def corrupt(data):
    for path in data.glob("wayside.db*"):
        with path.open("r+b") as file:
            file.write(b"\xa5" * path.stat().st_size)


async def scenario(mill, store, *choices, leaves=False):
    """The page that they find, and the one after each choice."""
    visit, views = StoredVisit(mill, store, Bus()), asyncio.Queue()
    visit.subscribe(views.put_nowait)
    pages, running = paragraphs(visit.view.page), asyncio.create_task(visit.run())
    for choice in choices:
        visit.send(Choose(choice))
        pages += paragraphs((await views.get()).page)
    # It is answered only when the last step has had its turn at the disk.
    visit.send(Choose("Nothing"))
    await views.get()
    if leaves:
        await visit.erase()
    running.cancel()
    return pages


@pytest.mark.parametrize("is_restarted", [False, True])
@pytest.mark.parametrize("mishap", [full, read_only, corrupt])
def test_the_story_stays_playable_and_staff_are_told(tmp_path, mishap, is_restarted):
    mill = load_story(story(tmp_path, 1))

    def a_bad_day():
        store = Store(data / "wayside.db")
        asyncio.run(scenario(mill, store, "Go in"))
        if is_restarted:
            store.close()
        mishap(data)
        if is_restarted:
            store = Store(data / "wayside.db")
        first = asyncio.run(scenario(mill, store, 0, leaves=True))
        second = asyncio.run(scenario(mill, store, "Go in", "Leave"))
        return first, second, store.trouble, database_status(store).verdict

    # Not under `tmp_path`, which another account cannot reach.
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder).resolve()
        first, second, trouble, verdict = in_a_fork(a_bad_day)
    assert first in (["Outside 1.", "Inside 1."], ["Inside 1.", "Gone."])
    assert second == ["Outside 1.", "Inside 1.", "Gone."]
    assert trouble
    assert verdict != "good"


@pytest.mark.parametrize("story_saved", ["mill", "barn"])
def test_a_visit_that_could_not_be_erased_goes_when_the_disk_has_room(tmp_path, story_saved):
    store = Store(tmp_path / "w.db")
    store.save_visit("mill", "SECRET")
    store._database.execute("PRAGMA query_only = ON")
    store.erase_visit("mill")
    store._database.execute("PRAGMA query_only = OFF")
    store.save_visit(story_saved, "next")
    assert store.load_visit(story_saved) == "next"
    assert not any(b"SECRET" in file.read_bytes() for file in tmp_path.iterdir())
