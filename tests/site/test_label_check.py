from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from hardware.events import Delivery, Measurement, TriggerEvent
from kiosk.engine.bindings import Binding, Bindings, Place
from kiosk.package.story import load_story
from kiosk.site.label_check import MOST_STRAYS, LabelCheck
from kiosk.storage.store import Store

MORNING = datetime(2030, 5, 1, 8, 30, tzinfo=UTC)
STORY = r"""
{define card bench trigger=scan, match="^bench-\d+$" begin}A bench.{end card}
{define card gate trigger=scan, match="^GATE$" begin}A gate.{end card}
{define card owl name="The owl" begin}An owl.{end card}
{zone mill, circle(@(48.1, 17.1), 40)}
* [Leave]
"""
BINDINGS = Bindings(
    [
        Binding("nfc", "04A1B2C3D4E5F6", "owl"),
        Binding("scan", "bench-9", "owl"),
        Binding("location", "Old oak", "owl", Place(48.2, 17.1, 20)),
        Binding("scan", "orphan", "gone"),
    ],
    "https://example.org/t/",
)


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "wayside.db")) as store:
        yield store


@pytest.fixture
def begin(tmp_path, store):
    (tmp_path / "mill.rea").write_text(STORY)
    story = load_story(tmp_path / "mill.rea")
    return lambda now=MORNING: LabelCheck(store, story, BINDINGS, now)


def show(walk, kind, value, **details):
    heard = walk.on_arrival(Delivery(TriggerEvent(kind, value, details=details)), MORNING)
    return getattr(heard, "name", heard)


def stand(walk, latitude, **more):
    heard = walk.on_arrival(
        Measurement("location", {"lat": latitude, "lng": 17.1, **more}), MORNING
    )
    return heard and heard.name


def test_each_thing_ticks_off_its_own_stop(begin):
    walk = begin()
    assert [stop.name for stop in walk.stops] == ["bench", "gate", "mill", *["The owl"] * 3]
    assert show(walk, "scan", "bench-9") == "The owl"
    assert show(walk, "scan", "bench-72") == "bench"
    assert show(walk, "scan", "https://example.org/t/gate") == "gate"
    assert show(walk, "nfc", "some text", uid="04A1B2C3D4E5F6") == "The owl"
    assert stand(walk, 48.101) is None
    assert [round(walk.metres_to(stop)) for stop in walk.missing] == [71, 10988]
    assert stand(walk, 48.1, acc=190) is None
    assert stand(walk, 48.1, acc=10) == "mill"
    assert walk.progress.last_full is None
    assert stand(walk, 48.2) == "The owl"
    assert (walk.missing, walk.strays, walk.progress.last_full) == ([], [], MORNING)


def test_codes_that_belong_to_nothing_are_named_but_never_stored(begin, store):
    walk = begin()
    assert show(walk, "scan", "orphan") == "Code “orphan”"
    assert show(walk, "nfc", "GATE") == "Tag “GATE”"
    assert show(walk, "shake", "") is None
    for number in range(50):
        show(walk, "scan", f"secret {number // 2}")
    assert (len(walk.strays), walk.strays[0]) == (MOST_STRAYS, "Code “secret 24”")
    walk.save()
    assert "secret" not in str(store.rows("SELECT * FROM site"))
    assert len(walk.missing) == 6


def test_a_round_is_kept_until_it_is_complete_and_its_day_is_over(begin):
    walk, tomorrow = begin(), MORNING + timedelta(days=1)
    show(walk, "scan", "GATE")
    walk.save()
    walk = begin(tomorrow)
    assert len(walk.missing) == 5
    for stop in walk.missing:
        walk.tick(stop, tomorrow, by_hand=True)
    walk.save()
    assert (begin(tomorrow).missing, len(begin(tomorrow).progress.by_hand)) == ([], 5)
    walk = begin(tomorrow + timedelta(days=1))
    assert (len(walk.missing), walk.progress.last_full) == (6, tomorrow)


@pytest.mark.parametrize("record", [None, [], {"began": 3}, {"began": "x", "last_full": None}])
def test_progress_that_cannot_be_read_is_a_fresh_round(begin, store, record):
    begin().save()
    (story,) = store.setting("round")["stories"]
    store.set_setting("round", {"format": 1, "stories": {story: record}})
    assert len(begin().missing) == 6
