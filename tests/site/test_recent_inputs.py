import asyncio

import pytest

from hardware.bus import Bus
from hardware.events import Measurement, TriggerEvent
from kiosk.engine.bindings import Binding, Bindings, Place
from kiosk.engine.commands import Choose, TypeCode
from kiosk.package.story import load_story
from kiosk.site.recent_inputs import RecentInputs
from kiosk.storage.store import Store
from tests.rigs.visits import StoredVisit

STORY = """
{define card hello begin}Hello.{end card}
{define card bell trigger=scan, match=bell begin}Ding.{end card}
{define card oak begin}Leaves.{end card}
{play card=hello}
{timer duration=60, on_expire="-> late"}
+ [Sleep] {triggers off}
- Dreams.
+ [Wake] {triggers on}
[#late]
Day.
"""


class Site:
    def __init__(self, folder, runner):
        self.runner = runner
        (folder / "hall.rea").write_text(STORY)
        self.time, self.happenings, self.recent = 0, [], RecentInputs(capacity=5)
        self.bus = Bus(clock=lambda: self.time)
        observers = [lambda _: 1 / 0, self.happenings.append]
        self.visit = StoredVisit(
            load_story(folder / "hall.rea"),
            Store(folder / "w.db"),
            self.bus,
            recent=self.recent,
            observers=observers,
        )

    def do(self, *things):
        """Runs the station until each has had its answer, and gives the last."""

        async def run():
            views = asyncio.Queue()
            self.visit.subscribe(views.put_nowait)
            task = asyncio.create_task(self.visit.run())
            await asyncio.sleep(0)
            for thing in things:
                if isinstance(thing, tuple):
                    self.bus.publish(TriggerEvent(*thing, captured_at=self.time))
                else:
                    self.visit.send(thing)
                view = await asyncio.wait_for(views.get(), 20)
            task.cancel()
            await asyncio.wait([task])
            return view

        return self.runner.run(run())

    def listed(self):
        return [
            (heard.kind, heard.value, heard.times, heard.answer.explanation.outcome)
            for heard in self.recent.newest_first()
        ]


@pytest.fixture
def site(tmp_path):
    with asyncio.Runner() as runner:
        yield Site(tmp_path, runner)


def test_inputs_are_kept_with_their_reasons_and_repeats_are_folded(site):
    site.do(TypeCode("bell"), *[("scan", "bell")] * 3, Choose(0), ("scan", "bell"))
    assert site.listed() == [
        ("scan", None, 1, "fenced"),
        ("scan", "bell", 3, "no_match"),
        ("scan", "bell", 1, "card"),
    ]
    assert [each.card for each in site.recent.newest_first()[0].answer.explanation.verdicts] == [
        "bell"
    ]


def test_a_stuck_sensor_pushes_out_only_its_own_entries(site):
    site.do(("scan", "stray"), *(("dial", str(n)) for n in range(20)))
    assert [value for _, value, *_ in site.listed()] == ["19", "18", "17", "16", "stray"]


def test_a_visit_is_paused_and_given_a_place_which_waits_for_the_fence(site):
    site.do(Choose("Sleep"))
    site.time += 600
    site.visit.rebind(Bindings([Binding("location", "Oak", "oak", Place(48, 17, 20))]))
    assert "location" in site.visit.wanted_kinds
    site.bus.measure(Measurement("location", {"lat": 48, "lng": 17}))
    assert site.do(("dial", "")).countdown.left == 60
    site.do(Choose("Wake"))
    places = [entry for entry in site.listed() if entry[0] == "location"]
    assert places == [("location", "Oak", 1, "card"), ("location", "Oak", 1, "fenced")]


def test_observers_hear_of_each_step_even_if_one_of_them_fails(site):
    site.do(("scan", "bell"), Choose("Sleep"), ("scan", "bell"))
    first, second, third = site.happenings
    assert (first.step_log.cards, first.step_log.triggered) == (
        ["hello", "bell"],
        [("scan", "bell")],
    )
    assert (second.step_log.cards, second.before, second.view.fenced) == ([], first.view, True)
    assert (third.command.kind, third.view.result) == ("scan", "fenced")
