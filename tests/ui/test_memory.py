import gc
import weakref

import pytest

from kiosk.ui.memory import (
    LAST_RESORT,
    TOO_MANY,
    WORTH_COLLECTING,
    collect_exempt_too,
    collect_if_due,
)
from tests.rigs.screen.window import Kiosk


class Page:
    def __init__(self, objects):
        self.parts = [[self] for _ in range(objects)]


@pytest.fixture
def collector():
    """It is as a running kiosk has it."""
    thresholds = gc.get_threshold()
    gc.set_threshold(*LAST_RESORT)
    gc.collect()
    yield
    gc.set_threshold(*thresholds)
    gc.enable()


@pytest.mark.parametrize(
    ("objects", "is_moving", "is_freed"),
    [
        (WORTH_COLLECTING // 2, False, False),
        (WORTH_COLLECTING * 2, False, True),
        (WORTH_COLLECTING * 2, True, False),
        (TOO_MANY * 2, True, True),
    ],
)
def test_old_pages_wait_for_a_still_screen_unless_they_pile_up(
    collector, objects, is_moving, is_freed
):
    page = weakref.ref(Page(objects))
    collect_if_due(is_moving=is_moving)
    assert (page() is None) == is_freed


def test_no_frame_collects_while_the_kiosk_is_still_loading(collector):
    gc.disable()
    page = weakref.ref(Page(TOO_MANY * 2))
    collect_if_due(is_moving=False)
    assert page()


@pytest.mark.parametrize("exempt_too", [False, True])
def test_what_was_exempt_is_freed_only_when_that_is_asked_for(exempt_too):
    page = Page(1)
    gc.freeze()
    page = weakref.ref(page)
    try:
        (collect_exempt_too if exempt_too else gc.collect)()
        assert (page() is None) == exempt_too
    finally:
        gc.unfreeze()


class CountedKiosk(Kiosk):
    launcher = ("-m", "tests.rigs.screen.census")


def test_nothing_of_a_visit_is_held_in_the_lobby(tmp_path):
    (story := tmp_path / "mill.rea").write_text("Outside.\n* [Go in]\n- Inside.\n")
    with CountedKiosk(tmp_path, story, size=(480, 320)) as kiosk:
        assert kiosk.report("alive Visit") == 1
        kiosk.menu("Finish")
        kiosk.see("Finish now?")
        kiosk.tap("Finish")
        kiosk.see(kind="Attract")
        assert [kiosk.report(f"alive {kind}") for kind in ("Visit", "VisitScreen")] == [0, 0]
