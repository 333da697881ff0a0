from zlib import crc32

import pytest

from kiosk.engine import Reading
from kiosk.engine.bindings import Binding
from kiosk.engine.commands import TypeCode
from kiosk.engine.view import paragraphs
from kiosk.package.story import load_story
from kiosk.site.bindings import BindingStore
from tests.rigs.live_library import WHEEL, Unit, scanned, story
from tests.rigs.visitor import NOON

LAMP, BELL = scanned("lamp", "^LAMP-101$"), scanned("bell", "^BELL-101$")


def six_digits(value):
    """As Wayside 0.1 printed them."""
    return f"{crc32(value.lower().encode()) % 1_000_000:06}"


@pytest.fixture
def install(tmp_path, unit):
    versions = iter(range(9))
    return lambda cards: unit.does("install", story(tmp_path, next(versions), cards=cards))


@pytest.fixture
def unit(tmp_path):
    return Unit(tmp_path)


@pytest.mark.parametrize("both", [LAMP + BELL, BELL + LAMP])
def test_a_number_stays_with_its_label_when_another_ends_alike(unit, install, both, tmp_path):
    install(LAMP)
    assert "101" not in install(both) + install(both).replace(str(tmp_path), "")
    assert unit.woken_by("101") == unit.woken_by(six_digits("LAMP-101")) == "lamp"
    assert unit.woken_by(six_digits("BELL-101")) == "bell"
    unit.does("backup", tmp_path / "hall.wayside")
    (spare := Unit(tmp_path / "spare")).does("restore", tmp_path / "hall.wayside")
    assert spare.woken_by("101") == "lamp"
    assert "code 101 on the label “LAMP-101” will stand for “BELL-101”" in install(BELL)


def test_six_digits_go_on_working_anywhere_when_the_other_label_is_removed(tmp_path):
    reading = Reading.start(load_story(story(tmp_path, 1, cards=LAMP)).program, 1, NOON)
    assert "lamp" in paragraphs(reading.apply(TypeCode(six_digits("LAMP-101"))).blocks)


def test_a_story_that_is_edited_where_it_lies_keeps_its_codes(tmp_path):
    unit = Unit(tmp_path, mill := story(tmp_path, 1, cards=LAMP))
    with unit.started() as live_library:
        live_library.keep_codes()
    (mill / "story/main.rea").write_text(f"{BELL}{LAMP}Hello.\n* [Go]")
    assert unit.woken_by("101") == "lamp"


def test_a_kiosk_that_never_knew_the_number_says_so_and_does_not_guess(unit, install):
    assert "Typing 101 will do nothing" in install(BELL + LAMP)
    assert unit.woken_by("101") is None


def test_a_code_outlasts_a_wider_pattern(unit, install):
    install(scanned("tree", "^oak$"))
    assert "oak" not in install(scanned("tree", "^(ash|oak)$"))
    assert unit.woken_by(six_digits("oak")) == "tree"


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        (WHEEL, "label “LAMP-101” (short code 101) will do nothing. It was for lamp."),
        (scanned("lamp", "^LAMP-102$"), "“LAMP-101” (short code 101) will do nothing"),
        (scanned("torch", "^LAMP-101$"), 'will go to card "torch". It was for lamp.'),
        (LAMP + scanned("any", "LAMP"), 'may go to card "any"'),
        (LAMP + scanned("any", "LAMP", ", priority=1"), 'will go to card "any"'),
        (LAMP.replace("scan", "nfc"), "“LAMP-101” (short code 101) will do nothing"),
    ],
)
def test_a_label_that_cannot_go_on_is_named(install, cards, words):
    install(LAMP)
    assert words in install(cards)


def test_a_new_label_that_takes_the_digits_of_a_binding_is_named(unit, install):
    install(WHEEL)
    with unit.started() as live_library:
        binding = Binding("scan", "plumless", "wheel")
        BindingStore(live_library.installs.store).add(
            live_library.library.editions[0].story, binding
        )
    assert "“plumless” will stand for “buckeroo”" in install(WHEEL + scanned("b", "^buckeroo$"))
