"""Fifteen signature mechanics and the self-transform pattern, each written as data alone."""

from tests.rigs.worlds import (
    CALM,
    IDLE,
    Table,
    add,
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

SHOVE = card("Shove", push(2))


def test_sweep_and_noise_clears_a_cluster_and_draws_another():
    sweep = does("DealProgressAll", base=1, bonus={"tag": "Creature", "amount": 2})
    goose = hazard("Goose", 3, "Creature", "Slow")
    t = Table(
        card("Saucepan", steps(sweep, add("Goose", bTop=True))), goose, hazard("Stile", 3), goose
    )
    assert (t.play("Saucepan").hand, t.progress("Stile"), t.world[0]) == (["Stile"], 1, "Goose")


def test_everything_is_fuel_turns_discards_and_spent_cards_into_energy():
    stoke = card("Stoke", steps(does("DiscardThenDraw", player=0), does("GainEnergy", amount=1)))
    oil = card("Oil", does("GainEnergy", amount=2), exhaust=True)
    crate = hazard("Crate", onDiscarded=does("GainEnergy", amount=1))
    t = Table(stoke, oil, IDLE, crate, card("Steam", push(9), energyCost=4), CALM, energy=0)
    assert t.play("Stoke", discard="Idle").play("Oil").refuses("Steam", on="Calm")
    assert t.discard("Crate").play("Steam", on="Calm").hand == []
    assert t.discards == ["Steam", "Idle", "Stoke"]


def test_travel_light_trims_the_deck_recycles_the_cheapest_and_braces():
    drop = steps(does("DestroyCardInHand", min=1, max=1), does("Brace", amount=1))
    reuse = does("RecallPlayerDiscard", policy="lowestCost")
    gust = hazard("Gust", onEndOfTurn=does("ForceDestroy", amount=1))
    t = Table(
        card("Jettison", steps(drop, reuse), energyCost=1),
        card("Anvil"),
        gust,
        discards=[SHOVE],
        energy=1,
    )
    assert t.play("Jettison", destroyed=["Anvil"]).end().hand == [
        "Gust",
        "Calm",
        "Shove",
        *["Idle"] * 3,
    ]
    assert (t.discards, t.brace) == (["Jettison"], 0)


def test_prune_and_profit_scales_with_spores_that_prune_themselves():
    per = {"kind": "KeywordInHand", "keyword": "Spore"}
    flower = card("Flower", does("DealProgressScaled", base=1, per=per, amount=2))
    burr = card("Burr", keywords=["Spore"], exhaust=True)
    t = Table(flower, flower, burr, burr, hazard("Hedge", 20))
    assert t.play("Flower", on="Hedge").progress("Hedge") == 5
    assert t.play("Burr").play("Flower", on="Hedge").progress("Hedge") == 8
    assert (t.hand, t.discards) == (["Burr", "Hedge"], ["Flower", "Flower"])


def test_reveal_and_endure_is_hurt_by_what_it_cannot_yet_see():
    lamp = card("Lamp", does("GainLight", amount=2))
    t = Table(
        SHOVE,
        CALM,
        hazard("Eyes", 2, "Concealed:3", onEndOfTurn=hurt(2)),
        light=2,
        deck=[lamp, *[SHOVE] * 5],
    )
    assert t.refuses("Shove", on="Eyes")
    assert "Eyes" not in t.end().play("Lamp").play("Shove", on="Eyes").hand
    assert t.hp == 8


def test_freeze_locks_a_card_until_heat_thaws_it():
    rime = hazard("Rime", onEndOfTurn=does("FreezeCards", amount=1, duration=3))
    rub, melt = (
        card("Rub", does("GainHeat", amount=2)),
        card("Melt", does("ThawCards", amount=1, heatCost=2)),
    )
    t = Table(rime, SHOVE, deck=[rub, melt, IDLE]).end()
    assert t.refuses("Shove", on="Rime")
    assert t.refuses("Melt", thawed=["Shove"])
    t.play("Rub").play("Melt", thawed=["Shove"]).play("Shove", on="Rime")
    assert (t.progress("Rime"), t.heat) == (2, 0)


def test_displace_stacks_the_next_hand_from_the_discard():
    dredge = card("Dredge", does("ReturnPlayerDiscardToTop", min=1, max=2))
    t = Table(
        dredge,
        card("Shell"),
        discards=[card("Boot"), SHOVE],
        onEndOfTurnPassive=does("RecallPlayerDiscard"),
    )
    assert t.play("Dredge", recalled=["Shove", "Boot"]).end().hand[2:] == [
        "Shell",
        "Shove",
        "Boot",
        "Idle",
    ]


def test_incubate_trades_a_gain_now_for_a_hazard_that_hatches():
    egg = hazard("Egg", 1, onEndOfTurn=steps(add("Drake", bTop=True), does("DestroySelf")))
    t = Table(
        card("Bask", steps(heal(3), add("Egg", bTop=True))),
        known=[egg, hazard("Drake", onEndOfTurn=hurt(4))],
    )
    assert (t.play("Bask").hp, t.end().hand[0]) == (13, "Egg")
    assert "Drake" in t.end().hand
    assert (t.end().hp, "Egg" in t.hand) == (9, False)


def test_stir_brings_back_what_was_ignored_or_exploited():
    creak = hazard(
        "Creak", 2, onEndOfTurn=add("Creak", bTop=True), onCleared=add("Quake", bTop=True)
    )
    t = Table(creak, known=[hazard("Quake")], deck=[SHOVE] * 9)
    assert t.end().hand[:2] == ["Creak", "Creak"]
    assert t.play("Shove", on="Creak").world[0] == "Quake"


def test_startle_taxes_greed_unless_a_guard_absorbs_it():
    greed = does("ProgressGate", min=4, then=apply("Alarm", 2, "hand"))
    herd = hazard("Herd", 9, onPartialClear=greed, onEndOfTurn=gate("Alarm", 2, "hand", hurt(3)))
    hand = herd, SHOVE, SHOVE, card("Hush", does("GainKeywordGuard", amount=1)), IDLE
    assert Table(*hand).play("Shove", on="Herd").end().hp == 10
    assert Table(*hand).play("Shove", on="Herd").play("Shove", on="Herd").end().hp == 7
    t = Table(*hand).play("Shove", on="Herd").play("Shove", on="Herd").play("Hush").end()
    assert (t.hp, t.guard) == (10, 0)


def test_isolate_seals_hazards_until_they_are_released():
    seal = card("Shortcut", apply("Lockdown", 2, "firstWorldCardInHand"))
    t = Table(
        seal,
        seal,
        hazard("Hatch", 2),
        hazard("Vent", 2),
        deck=[card("Crank", strip("Lockdown", 1))] * 9,
    )
    t.play("Shortcut").play("Shortcut").end().end()
    assert (t.cost("Hatch"), t.cost("Vent")) == (4, 4)
    assert (t.play("Crank").cost("Hatch"), t.cost("Vent")) == (2, 4)


def test_reroute_forces_both_decks_and_taxes_the_new_hazard():
    points = steps(
        does("AddPlayerCardToTop", template="Ticket"),
        add("Siding", bTop=True),
        apply("Reroute", 2, "nextWorldCard"),
    )
    t = Table(
        hazard("Points", onDiscarded=points),
        known=[card("Ticket", strip("Reroute", 1)), hazard("Siding", 1)],
    )
    assert t.discard("Points").end().hand[:3] == ["Siding", "Calm", "Ticket"]
    assert (t.cost("Siding"), t.play("Ticket").cost("Siding")) == (3, 1)


def test_compound_stacks_two_taxes_on_one_hazard():
    letter = hazard(
        "Letter", onEndOfTurn=apply("Denial", 3, "worldCardInHandByTemplateId", templateId="Fate")
    )
    t = Table(hazard("Fate", 5), letter, hazard("Quarrel", onEndOfTurn=apply("Anger", 2, "hand")))
    assert t.end().cost("Fate") == 5 + 2 + 3
    assert t.discard("Letter").discard("Quarrel").end().cost("Fate") == 5 + 1


def test_concede_taxes_the_others_or_the_carrier():
    t = Table(
        hazard("Haggle", 2, "Bargaining:2"),
        held(hazard("Slump", 2), Depression=3),
        hazard("Chore", 1),
    )
    assert [t.cost(name) for name in t.hand] == [2, 7, 3]
    assert [t.discard("Haggle").cost("Slump"), t.cost("Chore")] == [5, 1]


def test_unburden_strips_a_grief_and_cheapens_the_last_hazard():
    ease = apply("Acceptance", 3, "worldCardInHandByTemplateId", templateId="Fate")
    fate = hazard("Fate", 5, onCleared=does("SurviveWorld"))
    t = Table(
        card("Forgive", steps(strip("Anger", 1), ease)),
        SHOVE,
        held(hazard("Grudge", 2), Anger=2),
        fate,
    )
    assert t.play("Shove", on="Fate").cost("Fate") == 6
    assert t.play("Forgive").result == "survived"


def test_an_ignored_hazard_gives_way_to_its_successor_next_turn():
    grub = hazard("Grub", 2, onEndOfTurn=steps(add("Hornet", bTop=True), does("DestroySelf")))
    hand = grub, SHOVE
    assert Table(*hand, known=[hazard("Hornet")]).end().hand[:3] == ["Hornet", "Calm", "Idle"]
    assert (
        "Hornet" not in Table(*hand, known=[hazard("Hornet")]).play("Shove", on="Grub").end().hand
    )
