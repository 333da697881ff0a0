"""Each effect: what it does, what it needs, and what it does in a hook."""

from collections import Counter

import pytest

from tests.rigs.worlds import (
    CALM,
    IDLE,
    NOTHING,
    Table,
    add,
    card,
    does,
    either,
    hazard,
    heal,
    held,
    hurt,
    push,
    steps,
)

SPORES = {"kind": "KeywordInHand", "keyword": "Spore"}
SCALED = does("DealProgressScaled", base=1, per=SPORES, amount=2)
SWAP = does("DiscardThenDraw", player=2)
RETURN = does("ReturnWorldCards", min=1, max=2)
RECALL = does("ReturnPlayerDiscardToTop", min=1, max=2)
DESTROY = does("DestroyCardInHand", min=1, max=2)
THAW = does("ThawCards", amount=2, heatCost=2)
EXILE = does("ExileTopWorldCards", amount=2)
GIFTS = {"setId": "gifts", "setName": "Gifts"}
POOLS = {"gifts": ["Idle"]}
ICE = held(card("Ice"), frozen=3)
SHAPE = hazard("Shape", 9, "Concealed:5")
A, B, C = map(card, "ABC")


def holding(effect, *hand, **piles):
    """A table whose card It has the effect and leaves no trace in the discard."""
    return Table(card("It", effect, exhaust=True), *hand, **piles)


def offer(offered=1, choose=1, **fields):
    return does("OfferBoon", **{**GIFTS, **fields}, offeredCount=offered, chooseCount=choose)


@pytest.mark.parametrize(
    ("kind", "value", "after"),
    [
        ("Damage", "hp", 7),
        ("Heal", "hp", 13),
        ("GainEnergy", "energy", 4),
        ("GainLight", "light", 4),
        ("GainHeat", "heat", 4),
        ("Brace", "brace", 4),
        ("GainKeywordGuard", "guard", 4),
        ("GainAlarmGuard", "guard", 4),
    ],
)
def test_an_amount_changes_one_value(kind, value, after):
    before = dict.fromkeys(["energy", "light", "heat", "brace", "guard"], 1) | {"hp": 10}
    t = holding(does(kind, amount=3), **before).play("It")
    assert {name: getattr(t, name) for name in before} == before | {value: after}


def test_a_bonus_goes_to_carriers_authored_applied_or_spelt_the_early_way():
    def dealt(log, tag="Obstructed"):
        return holding(push(1, tag, 2), log).play("It", on="Log").progress("Log")

    assert dealt(hazard("Log")) == 1
    assert dealt(hazard("Log", 9, "Obstructed:4")) == dealt(held(hazard("Log"), Obstructed=1)) == 3
    assert dealt(hazard("Log", 9, "Hidden")) == dealt(hazard("Log", 9, "Obstructed"), "Hidden") == 3


def test_a_bonus_with_no_base_aims_only_at_carriers():
    t = holding(push(0, "Slow", 2), CALM, hazard("Snail", 9, "Slow"), IDLE)
    assert t.refuses("It")
    assert t.refuses("It", on="Calm")
    assert t.refuses("It", on="Idle")
    assert t.play("It", on="Snail").progress("Snail") == 2


def test_scaling_counts_cards_of_both_kinds_but_not_the_played_one():
    bloom = card("Bloom", SCALED, keywords=["Spore"])
    t = Table(bloom, hazard("Cap", 9, "Spore:7"), held(IDLE, Spore=1))
    assert t.play("Bloom", on="Cap").progress("Cap") == 5


def test_scaling_is_counted_when_the_effect_runs():
    chill = does("DamageScaled", base=1, per={"kind": "FrozenPlayerCards"}, amount=2)
    assert (
        holding(steps(does("FreezeCards", amount=1, duration=1), chill), ICE, A, B).play("It").hp
        == 5
    )


def test_a_lit_hazard_still_counts_as_concealed():
    per = {"kind": "KeywordInHand", "keyword": "Concealed"}
    assert (
        holding(does("DamageScaled", base=0, per=per, amount=1), SHAPE, light=9).play("It").hp == 9
    )


def test_a_sweep_hits_each_hazard_held_at_its_start_with_its_hook_before_the_next():
    bell = hazard("Bell", 1, "Alarm", onCleared=does("Draw", world=1))
    sweep = does("DealProgressAll", base=2, bonus={"tag": "Concealed", "amount": 1})
    t = holding(sweep, bell, hazard("Log", 2), SHAPE).play("It")
    assert (t.hand, t.progress("Shape"), t.progress("Calm")) == (["Shape", "Calm"], 3, 0)


def test_a_draw_takes_player_cards_first_and_may_overfill_the_hand():
    t = holding(does("Draw", player=2, world=1), *[A] * 6).play("It")
    assert t.hand[6:] == ["Idle", "Idle", "Calm"]
    assert holding(does("Draw")).play("It").hand == []


def test_a_swap_discards_another_unfrozen_card_then_draws():
    t = Table(card("It", SWAP), A, ICE, CALM)
    assert all(t.refuses("It", discard=name) for name in ("It", "Ice", "Calm", None))
    assert t.play("It", discard="A").hand == ["Ice", "Calm", "Idle", "Idle"]
    assert t.discards == ["A", "It"]


def test_returned_hazards_are_shuffled_in_with_no_hook():
    door = hazard("Gate", discardable=False, onDiscarded=hurt(1), onCleared=hurt(1))
    t = holding(RETURN, door, SHAPE, hazard("Log"), IDLE, world=[CALM])
    for wrong in [], ["Gate", "Shape", "Log"], ["Gate", "Gate"], ["Idle"]:
        assert t.refuses("It", returned=wrong)
    t.play("It", returned=["Gate", "Shape"])
    assert (t.hand, sorted(t.world), t.hp) == (["Log", "Idle"], ["Calm", "Gate", "Shape"], 10)
    tables = [holding(RETURN, door, world=[CALM], seed=n) for n in range(16)]
    assert {t.play("It", returned=["Gate"]).world[0] for t in tables} == {"Gate", "Calm"}


def test_returning_nothing_does_not_shuffle():
    t = holding(does("ReturnWorldCards", min=0, max=2), world=[*map(hazard, "PQRSTUV")])
    assert t.play("It").world == list("PQRSTUV")


def test_chosen_discards_top_the_deck_first_uppermost():
    t = Table(card("It", RECALL), discards=[A, B, C], deck=[IDLE])
    for wrong in [], ["It"], ["A", "A"], ["A", "B", "C"]:
        assert t.refuses("It", recalled=wrong)
    assert t.play("It", recalled=["C", "A"]).deck == ["C", "A", "Idle"]
    assert t.discards == ["It", "B"]


@pytest.mark.parametrize(
    ("fields", "deck"),
    [
        ({}, ["A"]),
        ({"count": 9}, ["A", "B", "Panic", "C"]),
        ({"count": 2, "policy": "lowestCost"}, ["B", "Panic"]),
        ({"count": 3, "policy": "highestCost"}, ["C", "A", "B"]),
        ({"count": 2, "policy": "panicFirst"}, ["Panic", "A"]),
    ],
)
def test_a_recall_picks_by_its_policy(fields, deck):
    discards = [card("A", energyCost=1), B, card("Panic"), card("C", energyCost=2)]
    t = holding(does("RecallPlayerDiscard", **fields), discards=discards, deck=[]).play("It")
    assert (t.deck, len(t.discards)) == (deck, 4 - len(deck))


def test_a_random_recall_takes_any_discard_and_an_empty_pile_gives_none():
    recall = does("RecallPlayerDiscard", policy="random")
    assert {holding(recall, discards=[A, B], seed=n).play("It").deck[0] for n in range(16)} == {
        "A",
        "B",
    }
    assert holding(recall, deck=[]).play("It").deck == []


@pytest.mark.parametrize(
    ("effect", "pile", "top"),
    [
        (does("AddCard", template="A", dest="playerDiscard"), "discards", "A"),
        (does("GainCard", template="A"), "discards", "A"),
        (does("GainRandomCard", **GIFTS, bToDiscard=False), "discards", "A"),
        (does("AddCard", template="A", dest="playerDrawTop"), "deck", "A"),
        (does("AddPlayerCardToTop", template="A"), "deck", "A"),
        (does("AddCard", template="Shape", dest="worldDrawTop"), "world", "Shape"),
        (add("Shape", bTop=True), "world", "Shape"),
        (does("AddThreatToWorldDeck"), "world", "Shape"),
    ],
)
def test_a_new_card_tops_its_pile(effect, pile, top):
    t = holding(
        effect, discards=[B], known=[A, SHAPE], pools={"gifts": ["A"]}, threatTemplateId="Shape"
    )
    before = getattr(t, pile)
    assert getattr(t.play("It"), pile) == [top, *before]


@pytest.mark.parametrize(
    "effect", [add("Calm"), does("AddCard", template="Calm", dest="worldDraw")]
)
def test_adding_to_the_world_deck_shuffles_all_of_it(effect):
    world = [*map(hazard, "PQ")]
    assert (
        len({tuple(holding(effect, world=world, seed=n).play("It").world) for n in range(40)}) == 6
    )


def test_a_world_with_no_threat_adds_none():
    assert holding(does("AddThreatToWorldDeck"), world=[CALM]).play("It").world == ["Calm"]


def test_destroyed_cards_leave_the_game():
    t = holding(DESTROY, A, B, ICE, card("Safe", canDestroy=False), CALM)
    for wrong in [], ["It"], ["Safe"], ["Calm"], ["A", "A"], ["A", "B", "Ice"]:
        assert t.refuses("It", destroyed=wrong)
    assert (t.play("It", destroyed=["A", "Ice"]).hand, t.discards) == (["B", "Safe", "Calm"], [])


def test_exile_passes_over_protected_cards_and_never_reaches_the_acts():
    fixed = hazard("Fixed", canExile=False)
    assert holding(EXILE, world=[fixed, *map(hazard, "PQRS")]).play("It").world == [
        "Fixed",
        "R",
        "S",
    ]
    t = holding(EXILE, world=[CALM], acts=[[hazard("Late")] * 2]).play("It")
    assert t.end().hand[:2] == ["Late", "Late"]


def test_freezing_takes_random_unfrozen_player_cards():
    t = holding(does("FreezeCards", amount=5, duration=2), A, ICE, CALM).play("It")
    assert [t.frozen(name) for name in t.hand] == [2, 3, 0]
    one = does("FreezeCards", amount=1, duration=2)
    tables = [holding(one, A, B, seed=n).play("It") for n in range(16)]
    assert {(t.frozen("A"), t.frozen("B")) for t in tables} == {(0, 2), (2, 0)}


def test_thawing_costs_heat_for_each_card():
    hand = [held(each, frozen=3) for each in (A, B, C)] + [IDLE]
    assert holding(THAW, *hand, heat=3).refuses("It", thawed=["A", "B"])
    t = holding(THAW, *hand, heat=9)
    assert all(
        t.refuses("It", thawed=wrong) for wrong in ([], ["Idle"], ["A", "A"], ["A", "B", "C"])
    )
    t.play("It", thawed=["A", "C"])
    assert ([t.frozen(name) for name in "ABC"], t.heat) == ([0, 3, 0], 5)


def test_only_a_usable_branch_can_be_chosen():
    t = holding(either(heal(1), push(1), heal(3)))
    assert all(t.refuses("It", branch=wrong) for wrong in (None, 1, 3, -1))
    assert t.play("It", branch=2).hp == 13


def test_steps_share_their_choices_and_skip_a_card_that_has_left():
    log = hazard("Log", 3, onCleared=heal(1))
    t = holding(steps(push(2), steps(push(1), push(1)), RETURN), log, world=[])
    assert (t.play("It", on="Log", returned=["Log"]).hp, t.hand, t.world) == (11, [], [])
    t = holding(steps(either(heal(1), heal(2)), either(heal(10), heal(20))))
    assert t.play("It", branch=1).hp == 32


def test_a_shared_target_must_suit_every_step():
    t = holding(steps(push(1), push(0, "Slow", 2)), CALM, hazard("Snail", 9, "Slow"))
    assert t.refuses("It", on="Calm")
    assert t.play("It", on="Snail").progress("Snail") == 3


@pytest.mark.parametrize(
    ("effect", "lacking", "enough"),
    [
        (push(1), {"hand": [SHAPE]}, {"hand": [CALM]}),
        (push(0, "Slow", 1), {"hand": [CALM]}, {"hand": [held(CALM, Slow=1)]}),
        (SCALED, {"hand": [SHAPE]}, {"hand": [CALM]}),
        (does("DealProgressAll", base=1), {}, {"hand": [SHAPE]}),
        (SWAP, {"hand": [ICE, CALM]}, {"hand": [A]}),
        (RETURN, {"hand": [A]}, {"hand": [SHAPE]}),
        (RECALL, {}, {"discards": [A]}),
        (DESTROY, {"hand": [card("Safe", canDestroy=False)]}, {"hand": [ICE]}),
        (EXILE, {"world": [hazard("Fixed", canExile=False)], "acts": [[CALM]]}, {}),
        (THAW, {"hand": [ICE], "heat": 1}, {"hand": [ICE], "heat": 2}),
        (THAW, {"hand": [A], "heat": 9}, {"hand": [ICE], "heat": 9}),
        (either(push(1), SWAP), {}, {"hand": [A]}),
        (steps(EXILE, heal(1)), {"world": []}, {}),
        (steps(does("Draw", world=1), push(1)), {}, {"hand": [CALM]}),
        (steps(heal(1), steps(heal(1), RETURN)), {}, {"hand": [CALM]}),
        (steps(heal(1), either(push(1), SWAP)), {}, {"hand": [A]}),
    ],
)
def test_a_card_is_playable_only_with_what_it_needs(effect, lacking, enough):
    def playable(hand=(), **piles):
        return holding(effect, *hand, **piles).playable("It")

    assert (playable(**lacking), playable(**enough)) == (False, True)


@pytest.mark.parametrize("effect", [EXILE, does("DealProgressAll", base=1)])
def test_a_later_step_with_no_choice_needs_nothing(effect):
    assert holding(steps(heal(1), effect), world=[]).play("It").hp == 11


@pytest.mark.parametrize(
    "effect", [does("ForceDestroy", amount=1), does("DestroySelf"), does("SurviveWorld")]
)
def test_some_effects_cannot_lead_a_player_card(effect):
    for leading in effect, steps(effect, heal(1)), either(effect):
        assert not holding(leading, pools=POOLS).playable("It")
    assert holding(steps(heal(1), effect), pools=POOLS).play("It").hp == 11


def test_an_offer_can_lead_a_player_card():
    for leading in offer(), steps(offer(), heal(1)):
        assert holding(leading, pools=POOLS).play("It").offer == ["Idle"]


@pytest.mark.parametrize("effect", [push(1), SCALED, SWAP, RETURN, RECALL, DESTROY, THAW])
def test_effects_that_need_a_choice_are_inert_in_hooks_and_gates(effect):
    def after(effect):
        trap = hazard("Trap", 1, onCleared=effect, onDiscarded=effect)
        gated = steps(push(1), does("ProgressGate", min=0, then=effect))
        t = holding(gated, trap, trap, card("Push", push(1)), A, ICE, CALM, discards=[B], heat=9)
        t.discard("Trap").play("Push", on="Trap").play("It", on="Calm")
        return t.hand, t.deck, t.discards, t.world, t.heat, t.progress("Calm")

    assert after(effect) == after(NOTHING)


def test_hooks_gates_and_the_passive_take_the_first_branch():
    fork = either(heal(1), hurt(5))
    gated = either(NOTHING, steps(push(1), does("ProgressGate", min=0, then=fork)))
    t = holding(gated, hazard("Log", onPartialClear=fork), onEndOfTurnPassive=fork)
    assert t.play("It", branch=1, on="Log").end().hp == 13


def test_a_hazard_destroys_itself_only_at_the_end_of_turn_and_with_no_hook():
    vanish = does("DestroySelf")
    hooks = dict.fromkeys(["onDraw", "onPartialClear", "onEndOfTurn"], vanish)
    wisp = hazard("Wisp", onCleared=hurt(1), onDiscarded=hurt(1), **hooks)
    t = Table(card("Call", does("Draw", world=1)), card("Push", push(1)), world=[wisp, CALM])
    assert t.play("Call").play("Push", on="Wisp").hand == ["Wisp"]
    assert "Wisp" not in t.end().hand
    assert t.hp == 10


def test_a_roll_picks_a_rarity_by_weight_then_a_card_evenly():
    odds = {
        "common": 40,
        "plain": 40,
        "uncommon": 40,
        "rare": 20,
        "legendary": 10,
        "signature": 160,
    }
    known = [card(name, rarity=name.replace("plain", "common")) for name in odds]
    pool = [*odds, *["plain"] * 5, "Calm"]
    rolls = steps(*[does("GainRandomCard", **GIFTS)] * 3100)
    counts = Counter(holding(rolls, known=known, pools={"gifts": pool}).play("It").discards)
    assert counts.keys() == odds.keys()
    for name, weight in odds.items():
        assert counts[name] == pytest.approx(weight * 10, abs=3.5 * (weight * 10) ** 0.5)


def test_an_empty_pool_gives_nothing():
    t = holding(steps(does("GainRandomCard", **GIFTS), offer()), pools={"gifts": ["Calm"]}).play(
        "It"
    )
    assert (t.discards, t.offer) == ([], None)


def test_an_offer_waits_for_the_action_and_then_blocks_all_else():
    pools = {"gifts": ["A", "A", "B"]}
    t = holding(steps(heal(1), offer(3, 2), heal(1)), IDLE, CALM, known=[A, B], pools=pools).play(
        "It"
    )
    assert (sorted(t.offer), t.hp) == (["A", "B"], 12)
    assert t.refuses("Idle")
    assert t.refuses_discard("Calm")
    assert t.refuses_end()
    assert t.choose("A").choose("A").hand == ["Idle", "Calm", "A", "A"]
    assert t.offer is None


def test_offers_are_answered_oldest_first():
    both = steps(NOTHING, offer(bToDiscard=True), offer(setId="more"))
    t = holding(both, known=[A, B], pools={"gifts": ["A"], "more": ["B"]}).play("It")
    assert t.offer == ["A"]
    assert (t.choose("A").choose("B").discards, t.hand) == (["A"], ["B"])


def test_an_offer_holds_different_cards_from_a_pool_that_is_whole_each_time():
    known = [A, B, card("C", rarity="signature")]
    t = holding(steps(NOTHING, *[offer(2)] * 30), known=known, pools={"gifts": [*"ABC"]}).play("It")
    assert {"".join(sorted(each.cards)) for each in t.state.offers} == {"AB", "AC", "BC"}


def test_the_view_names_a_pool_and_neither_shows_nor_makes_a_roll():
    roll = does("GainRandomCard", **GIFTS)
    t = holding(roll, known=[card("Secret")], pools={"gifts": ["Secret"]})
    before = t.game.save()
    assert "Gifts" in t.face("It").text
    assert "Secret" not in repr(t.view)
    assert t.game.save() == before
