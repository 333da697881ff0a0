"""Set-up, actions, follow-ups, turn order, winning and losing."""

import pytest

from tests.rigs.worlds import (
    CALM,
    IDLE,
    NOTHING,
    WALKER,
    Table,
    add,
    apply,
    card,
    does,
    hazard,
    heal,
    held,
    hurt,
    push,
    steps,
)

PUSH = card("Push", push(1))
CALL = card("Call", does("Draw", world=1))
WIN = does("SurviveWorld")


def test_the_first_turn_has_one_energy_two_hazards_and_four_cards():
    t = Table.dealt([IDLE] * 10, [[CALM] * 5] * 3, startLight=4, startHeat=2)
    assert t.hand == ["Calm"] * 2 + ["Idle"] * 4
    assert (t.hp, t.energy, t.light, t.heat, t.brace, t.guard) == (10, 1, 3, 2, 0, 0)


def test_the_opening_hand_runs_each_draw_hook_once():
    assert Table.dealt([IDLE] * 10, [[hazard("Thorn", onDraw=hurt(1))] * 5] * 3).hp == 8


def test_the_deck_and_each_act_are_shuffled():
    deck = [card(f"C{n}") for n in range(6)]
    act = [hazard(f"H{n}") for n in range(4)]
    hands = [Table.dealt(deck, [act] * 3, seed=seed).hand for seed in range(30)]
    assert len({hand[0] for hand in hands}) == 4
    assert len({hand[2] for hand in hands}) > 4
    later = {Table(CALL, world=[], acts=[act], seed=n).play("Call").hand[0] for n in range(30)}
    assert len(later) == 4


def test_the_first_turn_is_never_lost_for_want_of_cards():
    flood = hazard("Flood", onDraw=does("Draw", world=1))
    assert Table.dealt([IDLE], [[flood] * 3] * 3).result is None


def test_an_act_advances_only_when_a_draw_finds_the_world_deck_empty():
    sow = card("Sow", add("Calm"))
    t = Table(CALL, CALL, CALL, sow, world=[CALM], acts=[[hazard("Late")] * 2])
    assert t.play("Call").world == []
    assert t.play("Sow").play("Call").hand[-2:] == ["Calm", "Calm"]
    assert t.play("Call").hand[-1] == "Late"
    assert t.world == ["Late"]


def test_a_draw_stops_when_nothing_is_left():
    t = Table(
        card("Gulp", does("Draw", player=5, world=5), exhaust=True), deck=[IDLE], world=[CALM]
    )
    assert t.play("Gulp").hand == ["Idle", "Calm"]


def test_a_played_card_is_discarded_and_paid_for_before_its_effect():
    t = Table(card("Loop", does("Draw", player=1), energyCost=2), deck=[], energy=3)
    assert (t.play("Loop").hand, t.energy) == (["Loop"], 1)
    assert t.refuses("Loop")


def test_a_played_card_tops_the_discard_unless_it_exhausts():
    t = Table(card("Kept"), card("Spent", exhaust=True), discards=[IDLE])
    assert t.play("Kept").play("Spent").discards == ["Kept", "Idle"]
    assert t.hand == []


def test_a_hazard_cannot_be_played_nor_a_player_card_discarded():
    t = Table(CALM, IDLE, hazard("Stuck", discardable=False))
    assert t.refuses("Calm")
    assert t.refuses_discard("Idle")
    assert t.refuses_discard("Stuck")


def test_discarding_is_free_and_the_hazard_has_left_when_its_hook_runs():
    per = {"kind": "KeywordInHand", "keyword": "Spore"}
    sting = does("DamageScaled", base=1, per=per, amount=1)
    t = Table(*[hazard("Cap", 2, "Spore", "Concealed:4", onDiscarded=sting)] * 2, energy=0)
    assert t.discard("Cap").hp == 8
    assert (t.discard("Cap").hp, t.hand, t.discards) == (7, [], [])


def test_progress_adds_up_and_each_application_runs_one_hook():
    t = Table(*[PUSH] * 3, hazard("Log", 3, onPartialClear=hurt(1), onCleared=heal(5)))
    assert t.play("Push", on="Log").play("Push", on="Log").progress("Log") == 2
    assert t.hp == 8
    assert (t.play("Push", on="Log").hp, t.hand) == (13, [])


def test_an_application_of_nothing_still_runs_the_partial_hook():
    t = Table(card("Tap", push(0)), hazard("Log", 3, onPartialClear=hurt(1)))
    assert t.play("Tap", on="Log").hp == 9


def test_progress_survives_a_return_to_the_deck_but_not_the_turn():
    back = card("Back", does("ReturnWorldCards", min=1, max=1))
    t = Table(PUSH, back, CALL, hazard("Log"), world=[])
    assert t.play("Push", on="Log").play("Back", returned=["Log"]).play("Call").progress("Log") == 1
    assert t.end().progress("Log") == 0
    t = Table(PUSH, back, hazard("Log"), world=[])
    assert t.play("Push", on="Log").play("Back", returned=["Log"]).end().progress("Log") == 0


def test_a_draw_hook_waits_for_the_whole_effect():
    dare = card("Dare", steps(does("Draw", world=1), heal(5)))
    t = Table(dare, world=[hazard("Thorn", onDraw=hurt(12))])
    assert (t.play("Dare").hp, t.result) == (3, None)


def test_a_hazard_that_has_left_does_not_run_its_draw_hook():
    sweep = card("Sweep", steps(does("Draw", world=1), does("DealProgressAll", base=9)))
    assert Table(sweep, world=[hazard("Thorn", onDraw=hurt(1))]).play("Sweep").hp == 10


def test_follow_ups_run_in_order_and_those_they_cause_come_first():
    def marks(name, *more):
        return hazard(name, onDraw=steps(does("GainCard", template=f"After {name}"), *more))

    t = Table(
        card("Call", does("Draw", world=2), exhaust=True),
        world=[marks("A", does("Draw", world=1)), marks("B"), marks("C")],
        known=[card(f"After {name}") for name in "ABC"],
    )
    assert t.play("Call").discards[::-1] == ["After A", "After C", "After B"]


def test_endless_follow_ups_are_cut_at_a_thousand():
    echo = hazard("Echo", onDraw=steps(heal(1), add("Echo", bTop=True), does("Draw", world=1)))
    assert Table(CALL, world=[echo]).play("Call").hp == 1010


def test_a_keyword_given_or_lost_clears_a_hazard_whose_cost_is_met():
    ease = card("Ease", steps(apply("Acceptance", 2, "firstWorldCardInHand"), heal(1)))
    t = Table(ease, hazard("Log", 2, onCleared=does("GainHeat", amount=1)))
    assert (t.play("Ease").hand, t.heat) == ([], 1)
    free = card("Free", does("RemoveKeyword", keyword="Lockdown", target="hand", amount=1))
    t = Table(PUSH, free, held(hazard("Log", 1), Lockdown=2))
    assert t.play("Push", on="Log").play("Free").hand == []


def test_a_keyword_that_does_not_meet_the_cost_runs_no_hook():
    ease = card("Ease", apply("Acceptance", 1, "hand"))
    t = Table(ease, hazard("Log", 2, onPartialClear=hurt(1))).play("Ease")
    assert (t.hand, t.hp) == (["Log"], 10)


def test_any_other_fall_in_cost_waits_for_more_progress():
    t = Table(PUSH, card("Tap", push(0)), hazard("Log", 1), hazard("Bell", 9, "Alarm"))
    assert "Log" in t.play("Push", on="Log").discard("Bell").hand
    assert t.play("Tap", on="Log").hand == []


def test_held_hazards_act_at_the_end_of_turn_in_hand_order():
    t = Table(
        hazard("Balm", 9, "Concealed:9", onEndOfTurn=heal(5)), hazard("Bite", onEndOfTurn=hurt(12))
    )
    assert (t.end().hp, t.result) == (3, None)


def test_hazards_drawn_or_gone_meanwhile_do_not_act():
    first = hazard(
        "First", onEndOfTurn=steps(does("DealProgressAll", base=1), does("Draw", world=1))
    )
    t = Table(
        first, hazard("Gone", 1, onEndOfTurn=hurt(1)), world=[hazard("New", onEndOfTurn=hurt(2))]
    )
    assert t.end().hp == 10


def test_the_hand_is_discarded_first_uppermost_and_frozen_cards_follow_the_hazards():
    t = Table(
        held(card("Ice"), frozen=3), card("A"), hazard("Log"), card("B"), discards=[card("Old")]
    )
    assert t.end().discards == ["A", "B", "Old"]
    assert t.hand == ["Log", "Ice", "Calm", "Idle", "Idle", "Idle"]


def test_the_passive_runs_after_the_discard_and_before_the_refill():
    t = Table(card("A"), card("B"), onEndOfTurnPassive=does("RecallPlayerDiscard"))
    assert t.end().hand[:3] == ["Calm", "Calm", "A"]


def test_progress_this_turn_is_seen_by_hooks_but_reset_before_the_passive():
    def gate(amount):
        return does("ProgressGate", min=1, then=hurt(amount))

    t = Table(PUSH, hazard("Log", onEndOfTurn=gate(1)), onEndOfTurnPassive=gate(4))
    assert t.play("Push", on="Log").end().hp == 9
    assert t.end().hp == 9


def test_the_threat_comes_only_when_no_hazard_is_left_anywhere():
    threat = {"known": [hazard("Wolf")], "threatTemplateId": "Wolf"}
    assert Table(world=[], **threat).end().hand[:2] == ["Wolf", "Idle"]
    assert "Wolf" not in Table(CALM, world=[], **threat).end().hand
    assert "Wolf" not in Table(world=[], acts=[[CALM]], **threat).end().hand
    assert "Wolf" not in Table(world=[CALM], **threat).end().hand


def test_light_fades_energy_grows_and_the_rest_is_kept():
    t = Table(light=1, heat=3, energy=20, brace=2, guard=2).end()
    assert (t.light, t.heat, t.energy, t.brace, t.guard) == (0, 3, 21, 2, 2)
    assert t.end().light == 0


@pytest.mark.parametrize(("kept", "drawn"), [(0, 2), (1, 1), (4, 1), (5, 1), (6, 0)])
def test_the_refill_draws_hazards_then_fills_the_hand(kept, drawn):
    hand = Table(*[hazard("Log")] * kept).end().hand
    assert hand == ["Log"] * kept + ["Calm"] * drawn + ["Idle"] * (6 - kept - drawn)


def doom(amount, hook="onEndOfTurn"):
    return hazard("Doom", **{hook: does("ForceDestroy", amount=amount)})


@pytest.mark.parametrize(("brace", "left", "cards"), [(0, 0, 2), (1, 0, 3), (3, 1, 4)])
def test_brace_cancels_pending_destroys_one_for_one(brace, left, cards):
    t = Table(doom(2), brace=brace).end()
    assert (t.brace, t.hand.count("Idle"), t.discards) == (left, cards, [])


def test_destroys_take_frozen_cards_spare_protected_ones_and_then_lapse():
    ice, safe = held(card("Ice"), frozen=5), card("Safe", canDestroy=False)
    t = Table(doom(9, "onDiscarded"), ice, deck=[safe, *[IDLE] * 12])
    assert "Ice" in t.discard("Doom").hand
    assert t.end().hand == ["Calm", "Calm", "Safe"]
    assert t.end().hand.count("Idle") == 3


def test_a_destroy_from_a_refill_draw_hook_waits_for_the_next_turn():
    t = Table(world=[doom(1, "onDraw"), *[CALM] * 5])
    assert t.end().hand.count("Idle") == 4
    assert t.end().hand.count("Idle") == 2


def test_losing_every_drawn_card_to_destroys_is_not_a_loss():
    t = Table(doom(9)).end()
    assert (t.hand, t.result) == (["Doom", "Calm"], None)


@pytest.mark.parametrize(
    ("effect", "result"),
    [(steps(hurt(10), heal(5), WIN), "health"), (steps(NOTHING, WIN, hurt(10)), "survived")],
)
def test_the_first_result_is_final(effect, result):
    t = Table(card("Last", steps(effect, does("GainHeat", amount=1))), IDLE, CALM).play("Last")
    assert (t.result, t.heat) == (result, 0)
    assert t.refuses("Idle")
    assert t.refuses_discard("Calm")
    assert t.refuses_end()


def test_a_result_stops_the_turn_change():
    t = Table(hazard("Bite", onEndOfTurn=hurt(10)), hazard("Gate", onEndOfTurn=WIN), energy=0).end()
    assert (t.result, t.energy, t.hand) == ("health", 0, ["Bite", "Gate"])


def test_a_refill_with_no_player_card_loses():
    assert Table(*[CALM] * 4).end().result is None
    assert Table(*[CALM] * 5).end().result == "no_player_cards"
    assert Table(deck=[]).end().result == "no_player_cards"
    assert Table(held(IDLE, frozen=1), deck=[]).end().result == "no_player_cards"


def test_nothing_left_to_do_loses():
    def result(last, stuck=True, **piles):
        wall = hazard("Wall", 9, "Concealed:5", discardable=not stuck)
        return Table(wall, **{"deck": [last], "world": [], **piles}).end().result

    assert result(PUSH) == "exhausted"
    assert result(PUSH, stuck=False) is None
    assert result(card("Dear", heal(1), energyCost=99)) is None
    assert result(PUSH, deck=[PUSH] * 6) is None


@pytest.mark.parametrize(
    ("effect", "result"),
    [
        (NOTHING, "no_way_out"),
        (does("AddCard", template="Calm", dest="worldDraw"), "no_way_out"),
        (does("ProgressGate", min=0, then=add("Calm")), "no_way_out"),
        (add("Calm"), None),
        (steps(heal(1), add("Calm")), None),
        (does("Modal", branches=[heal(1), steps(heal(1), add("Calm"))]), None),
    ],
)
def test_no_hazard_and_no_card_that_adds_one_loses(effect, result):
    assert Table(world=[], discards=[card("Key", effect)]).end().result == result


def test_losses_are_not_checked_while_an_offer_waits():
    gift = does("OfferBoon", setId="gifts", setName="Gifts", offeredCount=1, chooseCount=1)
    t = Table(*[CALM] * 6, pools={"gifts": ["Idle"]}, onEndOfTurnPassive=gift).end()
    assert (t.result, t.offer) == (None, ["Idle"])


def test_destroys_fall_on_a_random_card():
    deck = [*map(card, "ABCD")]
    lost = {
        (set("ABCD") - set(Table(doom(1), deck=deck, seed=n).end().hand)).pop() for n in range(30)
    }
    assert lost == set("ABCD")


def test_a_reshuffled_discard_is_in_a_new_order():
    draw = card("Draw", does("Draw", player=1), exhaust=True)
    tables = [Table(draw, deck=[], discards=[*map(card, "ABC")], seed=n) for n in range(20)]
    assert {t.play("Draw").hand[0] for t in tables} == set("ABC")


def test_the_walker_is_shuffled_in_with_the_rest_of_the_last_act():
    tables = [Table.dealt([CALL] * 4, [[CALM], [CALM], [CALM] * 2], seed=n) for n in range(20)]
    assert {t.play("Call").hand[-1] for t in tables} == {"Calm", "The Walker"}


def test_the_way_out_is_a_door_left_by_the_walker_or_summoned():
    walker = {**WALKER, "cost": 1, "onCleared": does("AddPlayerCardToTop", template="Summon Door")}
    t = Table(walker, PUSH, CALL, world=[]).discard("The Walker").play("Call")
    assert t.play("Push", on="Door").result == "survived"
    t = Table(walker, PUSH, world=[]).play("Push", on="The Walker").end()
    assert (t.result, t.play("Summon Door").world) == (None, ["Door"])
