import pytest

from kiosk.engine.commands import TypeCode
from kiosk.rea.labels import labels_of, survey
from tests.rigs.visitor import Visitor, compiled


def cards(*heads):
    return "\n".join(
        f"{{define card c{n} trigger=scan{', ' * bool(head)}{head} begin}}Card {n}.{{end card}}"
        for n, head in enumerate(heads)
    )


def values(story):
    return {label.name: label.value for label in labels_of(compiled(story))}


@pytest.mark.parametrize(
    ("heads", "expected"),
    [
        (['match="^bench-1$"', 'match="bench-10"'], {"c0": "bench-1", "c1": "bench-10"}),
        (['match="bench-1"', 'match="BENCH-10"'], {"c0": "bench-1"}),
        (['match="bench-1"', 'match="bench-10", priority=1'], {"c0": "bench-1", "c1": "bench-10"}),
        (['match="^(oak|ash)$"', 'match="^(OAK|elm)$"'], {"c0": "ash", "c1": "elm"}),
        (['match="gate"', 'match="^gate$", priority=1'], {"c0": "gate-1", "c1": "gate"}),
        (['match="^c1$"', "priority=-1"], {"c0": "c1", "c1": "0"}),
        (['match="^oak$"', ""], {"c1": "C1"}),
        (['match="^oak$"', "weight=0"], {"c0": "oak", "c1": "C1"}),
        (['match="a^b"'], {}),
    ],
)
def test_a_card_gets_a_value_of_its_own_or_a_reason(heads, expected):
    story = cards(*heads)
    found = survey(compiled(story))
    assert values(story) == expected
    assert len(found.labels) + len(found.gaps) == len(heads)
    for label in found.labels:
        for seed in range(3):
            assert Visitor(story, seed).do(TypeCode(label.code)).words == f"Card {label.name[1]}."


def test_a_reason_names_the_rival_and_the_cure():
    [gap] = survey(compiled(cards('match="bench-1"', 'match="bench-10"'))).gaps
    assert 'No label for card "c1"' in str(gap)
    assert 'card "c0". Narrow that pattern' in str(gap)


def test_a_card_keeps_clear_of_an_option_if_it_can():
    option = '{define action knock scan="^door-[ab]$"}\n'
    assert values(option + cards('match="^door-[a-c]$"'))["c0"] == "door-c"
    labels = {x.name: x for x in labels_of(compiled(option + cards('match="^door-a$"')))}
    assert labels["knock"].value == "door-b"
    assert 'option "knock" while that is on offer' in labels["c0"].caveat


def test_cards_with_one_pattern_share_a_label():
    story = cards('match="^door" when story.day', 'match="^DOOR" when !story.day')
    [label] = labels_of(compiled(story))
    assert [target.name for target in label.targets] == ["c0", "c1"]


def test_a_stray_code_handler_needs_no_label_and_a_live_target_has_none():
    found = survey(
        compiled(cards('match="oak"') + "{on scan begin}No.{end on}{scan target=story.x}")
    )
    assert [label.value for label in found.labels] == ["oak"]
    assert "only as the story runs" in str(*found.gaps)


def test_short_codes_never_collide():
    # These two words have one checksum, and the third value ends in its digits.
    story = cards('match="^plumless$"', 'match="^buckeroo$"', 'match="^x-201125$"')
    story += '{define card c3 trigger=nfc, match="^plumless$" begin}Card 3.{end card}'
    labels = labels_of(compiled(story))
    assert [label.code for label in labels][:1] == ["201125"]
    assert len({label.code for label in labels}) == 4
    for label in labels:
        assert Visitor(story).do(TypeCode(label.code)).words == f"Card {label.name[1]}."


def test_the_code_of_a_simplest_value_holds_when_a_rival_comes():
    story = cards('match="^K-(401|402)$", priority=1', 'match="K-401$"')
    assert values(story)["c0"] == "K-402"
    assert Visitor(story).do(TypeCode("401")).words == "Card 0."


@pytest.mark.parametrize("head", ['match="[oak"', 'match="oak" when 1 +'])
def test_a_card_that_can_never_wake_has_no_label_and_threatens_none(head):
    found = survey(compiled(cards('match="^oak$"', head)))
    assert [(label.name, label.caveat) for label in found.labels] == [("c0", "")]
    assert [(gap.target.name, "mistake" in gap.why) for gap in found.gaps] == [("c1", True)]
