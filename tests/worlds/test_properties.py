"""What holds in any world, over generated ones that use every effect."""

import json
from dataclasses import asdict, replace

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from kiosk.worlds.actions import SORTS, ChooseBoon, Discard, EndTurn, GrantBoon, Play
from kiosk.worlds.effects import EFFECTS
from kiosk.worlds.game import Game
from kiosk.worlds.keywords import KEYWORDS
from kiosk.worlds.model import HOOKS, RARITY_WEIGHTS, Boon
from kiosk.worlds.policy import ReferencePolicy, random_action
from kiosk.worlds.rng import Rng
from tests.rigs.worlds import CALM, card, does, either, hazard, is_refused, steps, world_of

CARDS = [f"Card {number}" for number in range(12)]
HAZARDS = [f"Hazard {number}" for number in range(5)]


def any_of(*options):
    return st.sampled_from(options)


small, some, flag = st.integers(0, 3), st.integers(1, 3), st.booleans()
keyword = any_of(*KEYWORDS)
keywords = st.dictionaries(keyword, any_of("", ":1", ":3"), max_size=3).map(
    lambda values: [name + value for name, value in values.items()]
)
bonus = st.fixed_dictionaries({"tag": keyword, "amount": some})
per = st.builds(does, st.just("KeywordInHand"), keyword=keyword) | st.just(
    does("FrozenPlayerCards")
)
scaled = {"base": small, "per": per, "amount": some}
span = {"min": st.integers(0, 2), "max": st.integers(2, 3)}
pool = {"setId": st.just("gifts"), "setName": st.just("Gifts")}
inner = st.deferred(lambda: any_of(*FIELDS).flatmap(effect_of))
AMOUNTS = """Damage Heal GainEnergy GainLight GainHeat Brace GainKeywordGuard
ExileTopWorldCards ForceDestroy"""
TARGETS = (
    "hand self firstWorldCardInHand randomWorldCardInHand nextWorldCard worldCardInHandByTemplateId"
)
FIELDS = {
    "None": {},
    **{kind: {"amount": some} for kind in AMOUNTS.split()},
    **{kind: {} for kind in ("AddThreatToWorldDeck", "DestroySelf", "SurviveWorld")},
    **{kind: {"base": small, "bonus": bonus} for kind in ("DealProgress", "DealProgressAll")},
    **{kind: {"template": any_of(*CARDS)} for kind in ("GainCard", "AddPlayerCardToTop")},
    **dict.fromkeys(["DealProgressScaled", "DamageScaled"], scaled),
    **dict.fromkeys(["ReturnWorldCards", "ReturnPlayerDiscardToTop", "DestroyCardInHand"], span),
    "Draw": {"player": small, "world": small},
    "DiscardThenDraw": {"player": small},
    "RecallPlayerDiscard": {
        "count": some,
        "policy": any_of("latest", "lowestCost", "highestCost", "random", "panicFirst"),
    },
    "AddCard": {"template": any_of(*HAZARDS), "dest": any_of("worldDraw", "worldDrawTop")},
    "AddWorldCardToDeck": {"template": any_of(*HAZARDS), "bTop": flag},
    "GainRandomCard": pool,
    "OfferBoon": {**pool, "offeredCount": some, "chooseCount": some, "bToDiscard": flag},
    "FreezeCards": {"amount": some, "duration": some},
    "ThawCards": {"amount": some, "heatCost": small},
    "ApplyKeyword": {
        "keyword": keyword,
        "value": some,
        "target": any_of(*TARGETS.split()),
        "templateId": any_of(*HAZARDS),
    },
    "RemoveKeyword": {"keyword": keyword, "target": st.just("hand"), "amount": some},
    "KeywordGate": {
        "keyword": keyword,
        "min": small,
        "zone": any_of("hand", "self"),
        "then": inner,
    },
    "ProgressGate": {"min": small, "then": inner},
    "ResourceGate": {
        "resource": any_of("HP", "Light", "Heat", "Brace", "KeywordGuard"),
        "op": any_of("lte", "gte"),
        "value": small,
        "then": inner,
    },
    "Modal": {"branches": st.lists(inner, min_size=1, max_size=3)},
    "Sequence": {"steps": st.lists(inner, min_size=1, max_size=3)},
}
STRATEGIES = {kind: st.builds(does, st.just(kind), **fields) for kind, fields in FIELDS.items()}
effect_of = STRATEGIES.get


@st.composite
def worlds(draw):
    """Every kind of effect is dealt out once over the player cards, and hooks take any."""
    kinds = draw(st.permutations(list(FIELDS)))
    cards = []
    for number, name in enumerate(CARDS):
        share = [draw(effect_of(kind)) for kind in kinds[number :: len(CARDS)]]
        fields = {
            "energyCost": draw(st.integers(0, 1)),
            "exhaust": draw(flag),
            "canDestroy": draw(flag),
            "keywords": draw(keywords),
            "rarity": draw(any_of(*RARITY_WEIGHTS)),
        }
        joined = draw(any_of(steps(*share), either(*share)))
        cards.append(card(name, joined, **fields))
    # Chance alone seldom brings a frozen card, Heat and a thaw together.
    chill = [draw(effect_of(kind)) for kind in ("FreezeCards", "GainHeat")]
    choices = [draw(effect_of(kind)) for kind in ("ThawCards", "DestroyCardInHand")]
    cards += [card("Chill", steps(*chill)), card("Tool", either(*choices))] * 3
    hooks = st.dictionaries(any_of(*HOOKS), inner, min_size=2)
    hazards = [
        hazard(name, draw(small), *draw(keywords), discardable=draw(flag), **draw(hooks))
        for name in HAZARDS
    ]
    world = world_of(
        cards,
        [hazards] * 3,
        pools={"gifts": draw(st.lists(any_of(*CARDS, *HAZARDS), min_size=1))},
        known=[CALM],
        threatTemplateId=draw(any_of(*HAZARDS, "Calm")),
        onEndOfTurnPassive=draw(inner),
        startLight=draw(small),
        startHeat=draw(small),
    )
    boon = Boon(id="relic", name="Relic", cards=tuple(CARDS), choose_count=2, once=draw(flag))
    return replace(world, boons=(boon,))


def through_json(game):
    return Game.restore(game.world, json.loads(json.dumps(game.save())))


def offers(view, action):
    """Whether a player could put this action together from the view alone."""
    held = {each.serial: each for each in view.hand}
    if view.result or (view.offer is not None) != isinstance(action, ChooseBoon):
        return False
    match action:
        case ChooseBoon(index):
            return index in range(len(view.offer.cards))
        case Discard(serial):
            return serial in held and held[serial].discardable
        case Play(serial) if serial in held and held[serial].playable:
            return any(meets(action, way) for way in held[serial].ways)
    return action == EndTurn()


def meets(play, way):
    needs = {need.sort: need for need in way.needs}

    def fits(sort):
        picks, need = play.chosen(sort), needs.get(sort)
        if need is None:
            return not picks
        return need.least <= len(picks) == len(set(picks) & set(need.candidates)) <= need.most

    return way.why_not is None and way.branch == play.branch and all(map(fits, SORTS))


def near_misses(game, action, chance):
    """A legal action with one thing changed, and some blind guesses."""
    serials = [each.serial for each in game.state.hand + game.state.discard[-2:]] + [0]
    one, other = (chance.shuffled(serials)[0] for _ in range(2))
    yield from (EndTurn(), Discard(one), ChooseBoon(chance.between(-1, 3)), Play(one))
    yield Play(one, branch=chance.between(0, 2))
    if isinstance(action, Play):
        yield replace(action, branch=chance.between(-1, 3))
        for sort in SORTS:
            chosen = action.chosen(sort)
            for picks in chosen[1:], (other, *chosen):
                changed = {name: action.chosen(name) for name in SORTS} | {sort: picks}
                yield Play.of(action.card, action.branch, changed)


def next_action(game, chance):
    """Any legal one. On the way, check that the view offers exactly what is legal."""
    view, action = game.view(), random_action(game, chance)
    assert offers(view, action)
    assert offers(view, ReferencePolicy(game.world).decide(game))
    for guess in near_misses(game, action, chance):
        assert offers(view, guess) != is_refused(game, guess), guess
    scan = GrantBoon("relic")
    return scan if chance.fraction() < 0.05 and not is_refused(game, scan) else action


def test_the_generated_worlds_use_every_effect():
    assert set(FIELDS) == set(EFFECTS)


@settings(derandomize=True, deadline=None, max_examples=12, phases=[Phase.generate])
@given(worlds(), st.integers(0, 2**32))
def test_any_world_can_be_played_viewed_and_saved_at_every_action(world, seed):
    """The twin goes through JSON after each action. The game itself never does."""
    chance, game = Rng(seed), None
    for _ in range(30):
        if game is None or game.over:
            game = Game.start(world, chance.bits())
            twin = game.copy()
        else:
            action = next_action(game, chance)
            game.apply(action)
            twin.apply(action)
        twin = through_json(twin)
        assert twin.view() == game.view()
        assert twin.save() == game.save()
    assert json.dumps(asdict(game.view()))
