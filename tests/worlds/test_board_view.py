"""What the player is told, and what is kept from them."""

import json
from dataclasses import asdict, replace

import pytest

from kiosk.worlds.actions import GrantBoon
from kiosk.worlds.effects import read_effect
from kiosk.worlds.model import Boon
from kiosk.worlds.view import CardChange, Intent, Preview
from tests.rigs.worlds import (
    CALM,
    IDLE,
    Table,
    add,
    apply,
    card,
    does,
    either,
    gate,
    hazard,
    heal,
    held,
    hurt,
    is_refused,
    push,
    steps,
    world_of,
)


def heat(op, value, then):
    return does("ResourceGate", resource="Heat", op=op, value=value, then=then)


@pytest.mark.parametrize(
    ("effect", "moment", "words"),
    [
        (push(1, "Slow", 2), "play", "Add 1 progress to one hazard (3 if Slow)."),
        (
            either(does("Draw", player=3, world=1), push(0, "Slow", 3)),
            "play",
            "Choose: draw 3 cards and 1 hazard; or add 3 progress to one Slow hazard.",
        ),
        (either(hurt(1), heal(1)), "onDraw", "Lose 1 health."),
        (
            steps(push(1), does("DestroySelf"), does("GainHeat", amount=-1)),
            "onDraw",
            "Lose 1 Heat.",
        ),
        (gate("Alarm", 2, "hand", push(1)), "play", ""),
        (
            gate("Alarm", 2, "hand", steps(add("Dr. Moth"), hurt(1))),
            "onEndOfTurn",
            "If 2 or more cards in hand have Alarm, "
            "shuffle Dr. Moth into the hazard deck, then lose 1 health.",
        ),
        (
            heat("gte", 3, heat("lte", 5, heal(1))),
            "play",
            "If you have 3 to 5 Heat, gain 1 health.",
        ),
    ],
)
def test_rules_text_says_only_what_will_happen(effect, moment, words):
    effect = read_effect(json.loads(json.dumps(effect)))
    assert effect.words(world_of([IDLE], [[CALM]] * 3), moment) == words


def test_a_concealed_hazard_is_given_away_by_no_face_preview_or_event():
    lurker = hazard("Lurker", 7, "Concealed:3", "Spore", onEndOfTurn=add("Brood", bTop=False))
    spores = {"kind": "KeywordInHand", "keyword": "Spore"}
    bloom = card("Bloom", does("DealProgressScaled", base=1, per=spores, amount=1))
    sweep = card(
        "Sweep",
        steps(
            does("DealProgressAll", base=1, bonus={"tag": "Spore", "amount": 4}),
            apply("Denial", 3, "firstWorldCardInHand"),
        ),
    )
    table = Table(lurker, CALM, bloom, sweep, known=[hazard("Brood", 1, "Concealed:3")])
    only_calm = (Preview(table.serial("Calm"), 1, False),)
    assert table.face("Bloom").ways[0].previews == table.face("Sweep").ways[0].previews == only_calm

    events = table.play("Sweep").view.events + table.end().view.events
    about_it = [event for event in events if event.card == table.serial("Lurker")]
    assert [(event.kind, event.amount) for event in about_it] == [("progress", 0), ("hook", 0)]
    shown = json.dumps([asdict(each) for each in (*events, table.face("Lurker"))])
    assert not [word for word in ("Lurker", "Brood", "Spore", "Denial") if word in shown]
    assert (table.face("Lurker").depth, table.face("Lurker").cost) == (3, 0)


def test_a_preview_leaves_out_the_tax_of_the_card_being_played():
    table = Table(hazard("Rock", 2), held(card("Shove", push(2)), Alarm=2))
    assert table.cost("Rock") == 3
    assert table.face("Shove").ways[0].previews[0].clears
    assert table.play("Shove", on="Rock").hand == []


def test_events_come_in_order_with_their_sounds():
    cues = [{"kind": kind, "key": kind.lower()} for kind in ("Clear", "PartialClear")]
    rock = hazard("Rock", 1, onCleared=heal(2), fx=cues)
    table = Table(rock, card("Shove", push(1), energyCost=1), energy=1).play("Shove", on="Rock")
    assert [(event.kind, event.amount, event.sound) for event in table.view.events] == [
        ("played", 0, None),
        ("energy", -1, None),
        ("progress", 1, None),
        ("cleared", 0, "clear"),
        ("hook", 0, None),
        ("hp", 2, None),
    ]


def test_boons_from_outside_queue_up_and_come_once():
    table = Table(CALM, IDLE, known=[card("Lamp"), card("Rope")])
    boons = tuple(Boon(id=name, name=name, cards=(name,)) for name in ("Lamp", "Rope"))
    table.game.world = replace(table.game.world, boons=boons)
    table.game.apply(GrantBoon("Lamp"))
    table.game.apply(GrantBoon("Rope"))
    assert table.face("Idle").why_not == "Pick your new card first."
    assert table.choose("Lamp").choose("Rope").hand == ["Calm", "Idle", "Lamp", "Rope"]
    assert is_refused(table.game, GrantBoon("Lamp"))
    assert is_refused(table.game, GrantBoon("Map"))


def test_the_forecast_has_each_hazard_s_doing_and_leaves_the_game_alone():
    frost = steps(does("FreezeCards", amount=1, duration=2), hurt(2))
    table = Table(hazard("Ice", onEndOfTurn=frost), CALM, hazard("Bog", onEndOfTurn=hurt(1)), IDLE)
    before, forecast = table.game.save(), table.view.forecast
    assert table.game.save() == before
    assert forecast.intents == (
        Intent(table.serial("Ice"), (CardChange("hp", -2), CardChange("frozen", 1))),
        Intent(table.serial("Bog"), (CardChange("hp", -1),)),
    )
    assert (forecast.hp, forecast.hazards, forecast.draws, forecast.loss) == (-3, 4, 1, None)
    assert (table.end().hp, table.hand.count("Idle")) == (7, 2)


@pytest.mark.parametrize(
    ("hand", "world", "loss"),
    [
        ([CALM] * 4, [CALM], None),
        ([CALM] * 5, [CALM], "no_player_cards"),
        ([CALM] * 5, [], None),
        ([*[CALM] * 4, held(IDLE, frozen=2)], [CALM], "no_player_cards"),
        ([hazard("Bog", onEndOfTurn=steps(hurt(10), heal(10)))], [CALM], "health"),
    ],
)
def test_the_forecast_foretells_a_loss(hand, world, loss):
    table = Table(*hand, world=world)
    assert table.view.forecast.loss == table.end().result == loss


def test_the_forecast_is_the_same_whatever_is_unseen():
    def forecast(harm, *keywords):
        lurker = hazard("Lurker", 2, "Concealed:3", *keywords, onEndOfTurn=hurt(harm))
        swarm = hazard("Swarm", onEndOfTurn=gate("Spore", 1, "hand", hurt(1)))
        return Table(lurker, swarm, world=[hazard("Trap", onDraw=hurt(harm))]).view.forecast

    assert forecast(0) == forecast(99, "Spore")
    assert forecast(0).partial


def test_the_deck_is_shown_without_its_order():
    cards = [card("Rope"), card("Lamp"), card("Rope")]
    deck = Table(CALM, deck=cards).view.deck
    assert [each.name for each in deck] == ["Lamp", "Rope", "Rope"]
    assert deck == Table(CALM, deck=cards[1:] + cards[:1]).view.deck


def test_a_card_leads_with_its_first_number_as_things_stand():
    slow = {"kind": "KeywordInHand", "keyword": "Slow"}
    parade = card("Parade", does("DealProgressScaled", base=1, per=slow, amount=2))
    hazards = hazard("Snail", 1, "Slow"), hazard("Slug", 1, "Slow", "Concealed:3")
    table = Table(*hazards, parade, card("Tea", steps(add("Calm"), heal(2), push(1))), IDLE)
    leads = [table.face(name).lead for name in ("Parade", "Tea", "Idle")]
    assert leads == [CardChange("progress", 3), CardChange("hp", 2), None]


def test_the_passive_s_harm_is_not_put_down_to_a_hazard():
    table = Table(hazard("Bog", onEndOfTurn=hurt(1)), onEndOfTurnPassive=hurt(2))
    assert table.view.forecast.hp == -3
    events = [(event.detail, event.amount) for event in table.end().view.events[:4]]
    assert events == [("onEndOfTurn", 0), ("", -1), ("passive", 0), ("", -2)]
