"""Opening hours, and the clock that they go by."""

import time
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from kiosk.site import wall_clock
from kiosk.site.settings import SettingsError, parse_settings
from kiosk.site.wall_clock import ClockError, WallClock, time_zones, use_time_zone
from tests.rigs.system import SystemFolder

WEEK = """
time_zone = "Europe/London"
[hours]
monday = "closed"
tuesday = "9.30 – 17.00"
wednesday = "10:00 to 24:00"
thursday = "Closed"
friday = "18:00-02:00"
saturday = "22:00-03:00"
sunday = "10:00-16:00"
"""


@pytest.fixture
def system(tmp_path, monkeypatch):
    (system := SystemFolder.make(tmp_path)).put_in_place(monkeypatch)
    with monkeypatch.context() as zone:
        zone.setenv("TZ", "UTC")
        use_time_zone(parse_settings(WEEK))
        yield system
    time.tzset()


@pytest.fixture
def clocks(monkeypatch):
    """The system's two clocks, standing at noon on a Monday."""
    clocks = SimpleNamespace(wall=datetime(2027, 3, 1, 12, tzinfo=UTC).timestamp(), up=100.0)
    stand_in = SimpleNamespace(time=lambda: clocks.wall, monotonic=lambda: clocks.up)
    monkeypatch.setattr(wall_clock, "time", stand_in)
    return clocks


@pytest.mark.parametrize(
    ("now", "opens"),
    [
        ("Mon 01 12:00", "Tue 02 09:30"),
        ("Tue 02 09:30", "Tue 02 09:30"),
        ("Tue 02 17:00", "Wed 03 10:00"),
        ("Wed 03 23:59", "Wed 03 23:59"),
        ("Thu 04 00:00", "Fri 05 18:00"),
        ("Fri 05 01:00", "Fri 05 18:00"),
        ("Sat 06 01:59", "Sat 06 01:59"),
        ("Sat 06 02:00", "Sat 06 22:00"),
        ("Sun 07 02:30", "Sun 07 02:30"),
        ("Sun 07 16:00", "Tue 09 09:30"),
    ],
)
def test_when_it_is_next_open(now, opens):
    moment = datetime.strptime(f"2027-03 {now}", "%Y-%m %a %d %H:%M")
    assert f"{parse_settings(WEEK).hours.next_open(moment):%a %d %H:%M}" == opens


def test_a_day_that_is_left_out_is_open():
    hours, tuesday = parse_settings('hours.monday = "closed"').hours, datetime(2027, 3, 2)
    assert hours.next_open(tuesday) == hours.next_open(datetime(2027, 3, 1, 9)) == tuesday
    assert hours.are_set
    assert not parse_settings("").hours.are_set


@pytest.mark.parametrize("text", ["9-5", "9:00-5:00", "10:00", "25:00-26:00", "9am-5pm", ""])
def test_hours_that_could_be_misread_are_refused(text):
    with pytest.raises(SettingsError, match=r"hours\.monday cannot be .* 24-hour clock"):
        parse_settings(f'hours.monday = "{text}"')


@pytest.mark.parametrize("zone", ["Mars/Olympus", "Europe", "", "../../etc/hostname"])
def test_a_zone_that_does_not_exist_is_refused(zone):
    with pytest.raises(SettingsError, match=r"time_zone cannot be .*Europe/London"):
        parse_settings(f'time_zone = "{zone}"')


@pytest.mark.parametrize(
    ("utc", "is_closed"),
    [
        # Summer time begins at 01:00 UTC on 28 March, in the night that closes at 03:00.
        ("03-21 02:30", False),
        ("03-28 01:59", False),
        ("03-28 02:00", True),
        ("03-28 08:59", True),
        ("03-28 09:00", False),
        # It ends on 31 October, and that night is an hour longer.
        ("10-31 02:59", False),
        ("10-31 03:00", True),
        ("10-31 09:30", True),
    ],
)
def test_the_hours_follow_summer_time(system, clocks, utc, is_closed):
    system.synchronised.touch()
    clocks.wall = datetime.fromisoformat(f"2027-{utc}Z").timestamp()
    assert WallClock(system.folder).is_closed(parse_settings(WEEK)) is is_closed


def test_a_clock_that_may_be_wrong_closes_nothing(system, clocks):
    clock, settings = WallClock(system.folder), parse_settings(WEEK)
    assert not clock.is_closed(settings)
    clock.confirm()
    clocks.wall, clocks.up = clocks.wall + 3600, clocks.up + 3600
    assert WallClock(system.folder).is_closed(settings)
    assert not clock.is_closed(parse_settings(WEEK.replace("time_zone", "#")))

    clocks.wall += 3600
    assert not clock.is_closed(settings), "the clock has jumped"
    clock.confirm()
    assert clock.is_closed(settings)

    system.boot_id.write_text("after a power cut")
    assert not clock.is_closed(settings)
    system.synchronised.touch()
    assert clock.is_closed(settings)


def test_a_battery_clock_is_believed_until_it_runs_down(system, clocks):
    clock = WallClock(system.folder)
    system.battery_clock.write_text(f"{clocks.wall:.0f}")
    assert not clock.is_trusted(), "nobody has ever set it"
    clock.confirm()
    system.boot_id.write_text("after a power cut")
    assert clock.is_trusted()
    system.battery_clock.write_text("35")
    assert not clock.is_trusted()
    clocks.wall = 35
    assert not clock.is_trusted()


def test_the_clock_is_set_through_systemd_or_not_trusted(system, clocks):
    clock = WallClock(system.folder)
    clock.confirm(ahead_by=3600)
    unit = f"wayside-clock@{clocks.wall + 3600:.0f}.service"
    assert system.systemctl_calls.read_text() == f"--no-ask-password start {unit}\n"

    (system.folder / "clock.json").write_text("[]")
    (system.folder / "systemctl").write_text("#!/bin/sh\nexit 1")
    with pytest.raises(ClockError, match="installed kiosk"):
        clock.confirm(ahead_by=3600)
    assert not clock.is_trusted()


@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("slovakia ", "Europe/Bratislava"),
        ("São Paulo", "America/Sao_Paulo"),
        ("reunion", "Indian/Reunion"),
    ],
)
def test_a_zone_is_found_by_its_country_or_city(words, key):
    assert [zone.key for zone in time_zones() if zone.matches(words)] == [key]
