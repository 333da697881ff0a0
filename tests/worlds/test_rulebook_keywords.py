"""Keywords, costs, gates, concealment and freezing."""

import pytest

from tests.rigs.worlds import (
    CALM,
    IDLE,
    Table,
    apply,
    card,
    does,
    gate,
    hazard,
    heal,
    held,
    hurt,
    push,
    steps,
    strip,
)


def test_two_hazards_tax_each_other():
    t = Table(hazard("A", 3, "Anger:2", "Denial:2"), hazard("B", 2, "Bargaining:2"))
    assert (t.cost("A"), t.cost("B")) == (8, 3)


@pytest.mark.parametrize(
    ("keyword", "own", "other"),
    [
        *[(name, 6, 6) for name in ("Alarm", "Anger")],
        ("Bargaining", 5, 8),
        *[(name, 8, 5) for name in ("Lockdown", "Reroute", "Denial", "Depression")],
        ("Acceptance", 2, 5),
        *[(name, 5, 5) for name in ("Obstructed", "Creature", "Slow", "Spore")],
    ],
)
def test_a_keyword_costs_the_same_authored_or_applied(keyword, own, other):
    for carrier in hazard("A", 5, f"{keyword}:3"), held(hazard("A", 5), **{keyword: 3}):
        t = Table(carrier, hazard("B", 5))
        assert (t.cost("A"), t.cost("B")) == (own, other)


def test_authored_and_applied_values_add_and_each_counts_at_least_one():
    t = Table(held(hazard("A", 0, "Denial"), Denial=2), hazard("B", 0, "Denial:0"))
    assert (t.cost("A"), t.cost("B")) == (3, 1)
    t = Table(card("Mark", apply("Denial", 0, "hand")), hazard("A", 2))
    assert t.play("Mark").cost("A") == 3


def test_player_cards_carry_taxes_but_never_pay_them():
    loud = card("Loud", energyCost=1, keywords=["Alarm", "Bargaining:2", "Lockdown:4"])
    t = Table(loud, hazard("A", 1), energy=1)
    assert t.cost("A") == 4
    assert (t.play("Loud").energy, t.cost("A")) == (0, 1)


def test_a_cost_is_shown_as_at_least_nothing():
    assert Table(hazard("A", 1, "Acceptance:5")).cost("A") == 0


def test_applying_again_keeps_the_larger_value():
    t = Table(*(card(f"M{n}", apply("Denial", n, "hand")) for n in (1, 2, 3)), CALM)
    assert t.play("M2").play("M1").applied("Calm") == {"Denial": 2}
    assert t.play("M3").applied("Calm") == {"Denial": 3}


@pytest.mark.parametrize(
    "keyword", "Alarm Anger Bargaining Reroute Denial Depression Acceptance Slow".split()
)
def test_applied_keywords_decay_but_for_lockdown(keyword):
    t = Table(held(hazard("A"), Lockdown=1, **{keyword: 2}))
    assert t.end().applied("A") == {keyword: 1, "Lockdown": 1}
    assert t.end().applied("A") == {"Lockdown": 1}


def test_authored_keywords_neither_decay_nor_come_off():
    t = Table(card("Free", strip("Denial", 9)), hazard("A", 1, "Denial:2"))
    assert t.play("Free").end().cost("A") == 3


def test_cards_in_piles_keep_their_keywords():
    t = Table(held(card("Marked"), Alarm=1), deck=[])
    assert t.end().applied("Marked") == {"Alarm": 1}


def test_one_applied_at_the_end_of_turn_is_gone_unless_it_was_queued():
    t = Table(
        hazard(
            "A", onEndOfTurn=steps(apply("Alarm", 1, "self"), apply("Denial", 1, "nextWorldCard"))
        )
    )
    assert (t.end().applied("A"), t.applied("Calm")) == ({}, {"Denial": 1})


@pytest.mark.parametrize(
    ("target", "fields", "marked"),
    [
        ("hand", {}, ["Idle", "A", "B", "C"]),
        ("self", {}, []),
        ("firstWorldCardInHand", {}, ["A"]),
        ("nextWorldCard", {}, []),
        ("worldCardInHandByTemplateId", {"templateId": "B"}, ["B"]),
        ("preferWorldCardByTemplateId", {"templateId": "B"}, ["B"]),
        ("worldCardInHandByTemplateId", {"templateId": "Calm"}, []),
    ],
)
def test_each_target_marks_its_own_cards(target, fields, marked):
    t = Table(card("Mark", apply("Slow", 1, target, **fields)), IDLE, *map(hazard, "ABC"))
    assert t.play("Mark").carriers("Slow") == marked


@pytest.mark.parametrize("target", ["firstWorldCardInHand", "randomWorldCardInHand"])
def test_a_hazard_target_with_no_hazard_does_nothing(target):
    assert Table(card("Mark", apply("Slow", 1, target)), IDLE).play("Mark").carriers("Slow") == []


def test_the_first_hazard_is_the_first_without_the_keyword_applied():
    mark = card("Mark", apply("Slow", 3, "firstWorldCardInHand"))
    t = Table(mark, mark, held(hazard("A"), Slow=1), hazard("B", 9, "Slow")).play("Mark")
    assert (t.applied("A"), t.applied("B")) == ({"Slow": 1}, {"Slow": 3})
    assert t.play("Mark").applied("A") == {"Slow": 3}


def test_a_named_target_is_the_first_copy_by_id_not_by_name():
    mark = card("Mark", apply("Slow", 1, "worldCardInHandByTemplateId", templateId="B"))
    t = Table(mark, hazard("A", name="B"), hazard("B", name="Z"), hazard("B", name="Z")).play(
        "Mark"
    )
    assert (t.carriers("Slow"), t.applied("B")) == (["B"], {"Slow": 1})


def test_a_random_target_is_any_one_hazard():
    hand = card("Mark", apply("Slow", 1, "randomWorldCardInHand")), IDLE, *map(hazard, "AB")
    assert {"+".join(Table(*hand, seed=n).play("Mark").carriers("Slow")) for n in range(16)} == {
        "A",
        "B",
    }


def test_self_is_the_hazard_running_the_hook_while_it_is_held():
    mark = apply("Lockdown", 1, "self")
    t = Table(CALM, hazard("A", onEndOfTurn=mark), hazard("B", onDiscarded=mark))
    assert t.discard("B").end().carriers("Lockdown") == ["A"]


def test_the_next_hazard_takes_the_whole_queue_before_its_draw_hook():
    queue = steps(apply("Slow", 1, "nextWorldCard"), apply("Spore", 2, "nextWorldCard"))
    wary = hazard("Wary", onDraw=gate("Spore", 2, "self", hurt(1)))
    t = Table(card("Mark", queue), world=[wary, CALM]).play("Mark").end()
    assert (t.applied("Wary"), t.applied("Calm"), t.hp) == ({"Slow": 1, "Spore": 2}, {}, 9)


def test_a_keyword_is_stripped_entirely_from_the_lowest_serials():
    old, new = held(hazard("Old"), Lockdown=3), held(card("New"), Lockdown=3, Slow=1)
    t = Table(card("Free", strip("Lockdown", 1)), hazard("Born", 9, "Lockdown"), old, new)
    t.state.hand.reverse()
    assert t.play("Free").carriers("Lockdown") == ["New"]
    assert Table(card("Free", strip("Lockdown", 5)), old, new).play("Free").applied("New") == {
        "Slow": 1
    }


def test_a_hand_gate_counts_cards_not_values():
    test = card("Test", gate("Spore", 2, "hand", heal(1)), keywords=["Spore"])
    big = hazard("Big", 9, "Spore:5")
    assert Table(test, big).play("Test").hp == 10
    assert Table(test, big, held(IDLE, Spore=1)).play("Test").hp == 11


def test_a_self_gate_reads_the_value_on_a_held_hazard():
    bite = gate("Spore", 3, "self", hurt(1))
    cap = hazard("Cap", 9, "Spore:2", onEndOfTurn=bite, onDiscarded=bite)
    assert Table(cap, cap).end().hp == 10
    assert Table(held(cap, Spore=1)).end().hp == 9
    assert Table(held(cap, Spore=1)).discard("Cap").hp == 10


@pytest.mark.parametrize(
    ("effect", "hp", "guard"),
    [
        (gate("Alarm", 1, "hand", hurt(1)), 10, 0),
        (gate("Alarm", 1, "self", hurt(1)), 10, 0),
        (gate("Alarm", 2, "hand", hurt(1)), 10, 1),
        (gate("Spore", 1, "hand", hurt(1)), 9, 1),
        (does("ProgressGate", min=0, then=hurt(1)), 9, 1),
        (does("ResourceGate", resource="HP", op="gte", value=0, then=hurt(1)), 9, 1),
    ],
)
def test_guard_absorbs_only_a_passing_alarm_gate(effect, hp, guard):
    t = Table(hazard("Bell", 9, "Alarm", "Spore", onEndOfTurn=effect), guard=1).end()
    assert (t.hp, t.guard) == (hp, guard)


def test_a_progress_gate_counts_the_surplus():
    test = card("Test", does("ProgressGate", min=4, then=heal(1)))
    t = Table(test, test, card("Heave", push(4)), hazard("Twig", 1))
    assert t.play("Test").hp == 10
    assert t.play("Heave", on="Twig").play("Test").hp == 11


@pytest.mark.parametrize(
    ("resource", "level"),
    [("HP", 10), ("Light", 2), ("Heat", 4), ("Brace", 6), ("KeywordGuard", 8)],
)
def test_a_resource_gate_includes_its_bound(resource, level):
    def passes(op, value):
        test = card(
            "Test", does("ResourceGate", resource=resource, op=op, value=value, then=heal(1))
        )
        return Table(test, light=2, heat=4, brace=6, guard=8).play("Test").hp == 11

    assert [passes("lte", level + by) for by in (-1, 0, 1)] == [False, True, True]
    assert [passes("gte", level + by) for by in (-1, 0, 1)] == [True, True, False]


def test_concealment_follows_the_light():
    push_one, lamp = card("Push", push(1)), card("Lamp", does("GainLight", amount=1))
    t = Table(push_one, lamp, CALM, hazard("Shape", 9, "Concealed:2"), light=1, deck=[push_one] * 6)
    assert t.refuses("Push", on="Shape")
    assert t.play("Lamp").play("Push", on="Shape").progress("Shape") == 1
    assert t.end().refuses("Push", on="Shape")


def test_bare_or_applied_concealment_hides_nothing():
    for shape in hazard("Shape", 1, "Concealed"), held(hazard("Shape", 1), Concealed=5):
        assert Table(card("Push", push(1)), shape).play("Push", on="Shape").hand == []


def test_the_view_of_a_concealed_hazard_tells_only_its_depth():
    def seen(shape):
        sweep = card("Sweep", does("DealProgressAll", base=1, bonus={"tag": "Slow", "amount": 2}))
        return Table(sweep, card("Push", push(1)), CALM, shape).view

    one = hazard("Moth", 1, "Concealed:3", "Slow", onCleared=heal(1), rarity="rare", insetKey="m")
    assert seen(one) == seen(hazard("Bear", 7, "Concealed:3", onDiscarded=hurt(5)))


def test_a_frozen_card_waits_in_hand_until_its_counter_runs_out():
    t = Table(held(card("Ice"), frozen=2))
    assert t.refuses("Ice")
    assert t.end().refuses("Ice")
    assert "Ice" not in t.end().play("Ice").hand


def test_a_freeze_of_one_at_the_end_of_turn_only_takes_a_fresh_cards_place():
    t = Table(
        card("A"), hazard("Frost", onEndOfTurn=does("FreezeCards", amount=1, duration=1))
    ).end()
    assert (t.hand, t.frozen("A")) == (["Frost", "A", "Calm", "Idle", "Idle", "Idle"], 0)
