from contextlib import closing

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.site.pin import CHOOSING_SECONDS, WAITS, Pin, PinError, check_new
from kiosk.storage.store import Store
from tests.rigs.devices.supervised import Clock


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "wayside.db")) as store:
        yield store


def test_there_is_no_pin_at_first_and_one_can_be_chosen_only_soon_after_starting(store):
    pin = Pin(store, clock := Clock())
    assert not any(map(pin.attempt, ("", "0000", "1234")))
    assert pin.may_be_chosen()
    clock.now += CHOOSING_SECONDS + 1
    assert not pin.may_be_chosen()
    pin.set("2580")
    assert not Pin(store, clock).may_be_chosen()


@pytest.mark.parametrize("digits", ["", "258", "2" * 5, "1234", "4321", "25a0", "٢٥٨٠", "25" * 7])
def test_what_cannot_be_a_pin(digits):
    with pytest.raises(PinError):
        check_new(digits)


def test_only_a_salted_hash_is_kept(store, tmp_path):
    Pin(store).set("258013579")
    first = store.setting("pin")
    Pin(store).set("258013579")
    assert store.setting("pin")["hash"] != first["hash"]
    assert not any(b"258013579" in file.read_bytes() for file in tmp_path.iterdir())


def test_wrong_tries_are_slowed_more_and_more_and_a_restart_does_not_help(store):
    pin = Pin(store, clock := Clock())
    pin.set("2580")
    waits = []
    for _ in range(len(WAITS)):
        clock.now = pin.next_try_at()
        assert not pin.attempt("1357")
        waits.append(pin.next_try_at() - clock.now)
    assert waits == [0, 0, 10, 30, 60, 120, 300, 600, 600]
    restarted = Pin(store, clock := Clock())
    clock.now += 599
    assert not restarted.attempt("2580")
    clock.now += 1
    assert restarted.attempt("2580")
    assert restarted.next_try_at() == clock.now


def test_a_disk_that_takes_nothing_still_slows_wrong_tries_and_lets_staff_in(store):
    pin = Pin(store, clock := Clock())
    pin.set("2580")
    store.rows("PRAGMA query_only = ON")
    assert not any(map(pin.attempt, ("1357", "1358", "1359", "2580")))
    clock.now += 10
    assert pin.attempt("2580")


@pytest.mark.parametrize("record", ["2580", {"format": 2}, {"format": 1, "salt": 3}])
def test_a_pin_that_cannot_be_read_lets_nobody_in_or_choose(store, record):
    store.set_setting("pin", record)
    assert not Pin(store).attempt("2580")
    assert not Pin(store).may_be_chosen()


def test_the_command_replaces_the_pin_of_a_running_kiosk_and_ends_its_wait(store, tmp_path):
    pin = Pin(store, Clock())
    pin.set("2580")
    assert not any(map(pin.attempt, ("1357", "1358", "1359")))
    command = ["pin", "--data", str(tmp_path)]
    refused = CliRunner().invoke(app, command, input="12\n")
    assert (refused.exit_code, refused.output) == (2, "A PIN has 4 to 12 digits.\n")
    assert CliRunner().invoke(app, command, input="\ufeff9713\r\n").exit_code == 0
    assert [pin.attempt("2580"), pin.attempt("9713")] == [False, True]
