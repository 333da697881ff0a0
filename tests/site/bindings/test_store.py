import pytest

from hardware.events import TriggerEvent
from kiosk.engine.bindings import Binding, Place
from kiosk.engine.commands import Input
from kiosk.engine.values.geometry import Point
from kiosk.site.bindings import BindingError, carry_over
from kiosk.site.bindings.average_fix import AverageFix
from kiosk.site.bindings.draft import Draft
from kiosk.site.bindings.dry_run import hindrances, try_out

BENCH = Binding("scan", "bench-1", "bench")
PREFIX = "https://example.org/t/"


def test_a_binding_is_exact_and_can_be_replaced_moved_and_removed(book, mill):
    book.add(mill, BENCH)
    found = [book.of(mill).card_for("scan", value) for value in ("bench-1", "bench-10", "BENCH-1")]
    assert found == ["bench", None, None]
    other = book.replace(mill, BENCH, Binding("scan", " seat ", "bench"))
    moved = book.replace(mill, other, Binding("scan", "seat", "wheel"))
    book.remove(mill, other)
    assert book.listed(mill) == [Binding("scan", "seat", "wheel")]
    book.remove(mill, moved)
    assert book.listed(mill) == []


@pytest.mark.parametrize(
    ("binding", "why"),
    [
        (Binding("scan", "bench-1", "wheel"), "“bench-1” is already bound to “The old bench”"),
        (Binding("scan", f"{PREFIX}bench%2D1", "wheel"), "already bound"),
        (Binding("listen", "OPEN,  sesame!", "wheel"), "already bound"),
        (Binding("nfc", "08:11:22:33", "wheel"), "phone"),
        (Binding("scan", " ", "wheel"), "no text"),
        (Binding("listen", "?!", "wheel"), "no text"),
        (Binding("scan", "x" * 9000, "wheel"), "8 KB"),
        (Binding("scan", "x", "ruby"), "dealt from a deck"),
        (Binding("scan", "x", "whel"), "Did you mean “wheel”"),
        (Binding("location", "oak", "wheel"), "needs a latitude"),
        (Binding("location", "oak", "wheel", Place(91, 0, 20)), "-90 to 90"),
        (Binding("location", "oak", "wheel", Place(1, 0, 0)), "radius"),
        (Binding("scan", "x", "wheel", Place(1, 0, 20)), "Only a place"),
    ],
)
def test_a_refusal_says_why_and_keeps_what_it_would_replace(book, mill, binding, why):
    book.set_url_prefix(PREFIX)
    book.add(mill, BENCH)
    book.add(mill, Binding("listen", "open sesame", "bench"))
    old = book.add(mill, Binding("scan", "old", "wheel"))
    before = book.listed(mill)
    with pytest.raises(BindingError, match=why):
        book.replace(mill, old, binding)
    assert book.listed(mill) == before


def test_a_tapped_tag_is_bound_by_its_uid_unless_it_is_a_phone_or_its_text_is_taken(mill):
    draft = Draft(mill, [Binding("nfc", "key", "owl")], "")

    def tap(text, uid):
        return draft.add_shown("bench", TriggerEvent("nfc", text, details={"uid": uid}))

    assert tap("hello", "04A1B2C3") == (Binding("nfc", "04A1B2C3", "bench"), None)
    with pytest.raises(BindingError, match="phone"):
        tap("hello", "")
    with pytest.raises(BindingError, match="already bound to “The owl”"):
        tap("key", "04A1B2C4")


def test_taking_a_value_from_the_storys_own_pattern_is_warned_of(mill):
    draft = Draft(mill, [], PREFIX)
    assert "wakes “The owl”" in draft.warning(Binding("scan", f"{PREFIX}OWL-1", "bench"))
    assert draft.warning(Binding("scan", "OWL-1", "owl")) is None


def test_a_prefix_must_be_an_address_and_merge_no_two_bindings(book, mill):
    book.add(mill, BENCH)
    book.add(mill, Binding("scan", f"{PREFIX}bench-1", "wheel"))
    for prefix, why in (PREFIX, "would be the same"), ("https://example.org", "single slash"):
        with pytest.raises(BindingError, match=why):
            book.set_url_prefix(prefix)
    assert book.url_prefix == ""


def test_a_binding_that_loses_its_card_is_listed_and_works_again_when_it_returns(book, story_from):
    first = story_from("mill")
    book.add(first, BENCH)
    second = story_from("mill", lambda text: text.replace("card bench", "card seat"))
    assert book.orphaned_by(first, second) == book.orphans(second) == [BENCH]
    assert list(book.of(second)) == []
    assert (list(book.of(first)), book.orphans(first)) == ([BENCH], [])


def test_bindings_follow_a_story_that_is_renamed_translated_or_given_an_id(book, mill, story_from):
    book.add(mill, BENCH)
    slovak = story_from("mlyn", lambda text: text.replace("Hello", "Ahoj"))
    with_id = story_from("new", id="org.mill")
    assert book.listed(slovak) == book.listed(with_id) == [BENCH]

    book.remove(with_id, Binding("scan", "absent", "bench"))
    rewritten = story_from("other", "Nothing is the same.", id="org.mill", language="sk")
    assert book.listed(rewritten) == [BENCH]
    assert book.listed(story_from("twin", id="org.twin")) == []


def test_another_story_has_its_own_and_can_copy_what_was_left_behind(book, mill, story_from):
    book.add(mill, BENCH)
    park = story_from("park", "{define card bench begin}Wet.{end card}")
    assert book.listed(park) == []
    assert book.left_behind([mill, park]) == {}
    assert book.left_behind([park]) == {"mill": ("Mill", 1)}
    assert book.adopt(park, "mill") == 1
    assert book.listed(park) == book.listed(mill) == [BENCH]


def test_an_install_carries_bindings_to_a_much_changed_story_and_back(
    store, book, mill, story_from
):
    book.add(mill, BENCH)
    new = story_from("mill-2", "{define card bench begin}Wet.{end card}")
    assert book.orphaned_by(mill, new) == []
    with store.transaction() as database:
        carry_over(database, mill, new)
    later = book.add(new, Binding("scan", "later", "bench"))
    assert book.listed(new) == book.listed(mill) == [BENCH, later]


def test_a_trial_names_the_card_and_what_stops_it(book, mill):
    binding = book.add(mill, Binding("location", "oak", "wheel", Place(5, 5, 20)))
    trial = try_out(mill, book.of(mill), Input("location", "oak"), Point(5, 5))
    (verdict,) = trial.explanation.verdicts
    assert (trial.binding, verdict.card, verdict.detail) == (binding, "wheel", "story.wet")
    assert hindrances(mill.program.cards["wheel"])[1:] == [
        "This not being true: story.wet",
        "Cooling down, for 2 inputs after it wakes",
    ]


def test_a_spot_averages_recent_fixes_even_across_the_date_line():
    spot = AverageFix()
    spot.add({"lat": 9, "lng": 9}, at=0)
    for second, longitude in enumerate((179.9999, -179.9999), 60):
        spot.add({"lat": 0, "lng": longitude, "acc": 3}, at=second)
    assert (len(spot), abs(spot.centre.longitude)) == (2, 180)
    assert (round(spot.accuracy), spot.advised_radius) == (11, 25)
