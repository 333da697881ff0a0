"""What the table says: of a card, of what to do next, and of what has just happened."""

from collections import Counter
from collections.abc import Iterator

from kiosk.ui.style.kit import Kit
from kiosk.ui.table.grip import Grip
from kiosk.ui.table.plan import Plan
from kiosk.worlds.model import World
from kiosk.worlds.view import CardView, Event, Preview, TableView


def card_words(kit: Kit, card: CardView) -> str:
    """All of a card, for read-aloud."""
    if card.concealed:
        return f"{kit.say('Concealed')}. {cost_words(kit, card)}"
    keywords = [f"{keyword.label}." for keyword in card.keywords]
    parts = f"{card.name}.", cost_words(kit, card), *keywords, card.text, card.why_not or ""
    return " ".join(filter(None, parts))


def cost_words(kit: Kit, card: CardView) -> str:
    if card.concealed:
        return kit.say("It shows at {n} Light.").format(n=card.depth)
    if card.kind == "player":
        return kit.say("Costs {n} energy.").format(n=card.cost) if card.cost else ""
    words = kit.say("Progress {n} of {cost}.").format(n=card.progress, cost=max(card.cost, 0))
    if card.cost != card.base_cost:
        words += " " + kit.say("It usually needs {n}.").format(n=card.base_cost)
    return words


def preview_words(kit: Kit, preview: Preview) -> str:
    words = kit.say("Adds {n} progress.").format(n=preview.amount)
    return f"{words} {kit.say('Clears')}." if preview.clears else words


def discard_words(kit: Kit, hazard: CardView) -> str:
    if not hazard.discardable:
        return kit.say("It cannot be discarded, only cleared.")
    if hazard.concealed:
        return kit.say("You cannot see what discarding it would do.")
    costs = [rule.text for rule in hazard.rules if rule.hook == "onDiscarded"]
    if not costs:
        return kit.say("Discarding it costs nothing.")
    return kit.say("If you discard it: {what}").format(what=" ".join(costs))


def prompt_words(kit: Kit, grip: Grip) -> tuple[str, str]:
    """What to know or do now, and then what else is worth the room."""
    card, offer = grip.held, grip.table.offer
    if offer:
        pick = kit.count("Choose {n} card to keep.", "Choose {n} cards to keep.", offer.picks)
        place = kit.say("It goes to your discards.") if offer.to_discard else ""
        return (f"{card.name}: {card.text}", place) if card else (pick, place)
    if grip.plan is None or card is None:
        return "", ""
    if card.kind == "world":
        others = [str(rule) for rule in card.rules if rule.hook != "onDiscarded"]
        return discard_words(kit, card), " ".join([cost_words(kit, card), *others])
    return _playing_words(kit, grip.plan)


def _playing_words(kit: Kit, plan: Plan) -> tuple[str, str]:
    card = plan.card
    rules = plan.way.text if plan.way and len(card.ways) > 1 else card.text.replace("\n", " ")
    if not card.playable:
        return card.why_not or "", rules
    if plan.is_branching:
        return kit.say("Choose how to play it."), ""
    return (plan.need.prompt, rules) if plan.need else (card.name, rules)


def news_words(kit: Kit, world: World, table: TableView) -> str:
    """The last action's doings. Harm comes first, since the end may be cut off."""
    counted = Counter([*_harm(kit, world, table), *_doings(kit, world, table)])
    news = " ".join(words if n == 1 else f"{words} (×{n})" for words, n in counted.items())
    return news or kit.say("Play a card, or end the turn.")


def _harm(kit: Kit, world: World, table: TableView) -> Iterator[str]:
    lost: Counter[str] = Counter()
    culprit = ""
    for event in table.events:
        if event.kind in ("hook", "played"):
            culprit = _name(kit, world, event)
        elif event.kind == "hp" and event.amount < 0:
            lost[culprit or world.name] -= event.amount
    for name, amount in lost.items():
        yield kit.say("{card} cost you {n} health.").format(card=name, n=amount)


def _doings(kit: Kit, world: World, table: TableView) -> Iterator[str]:
    said = {
        "cleared": kit.say("Cleared: {card}."),
        "destroyed": kit.say("Destroyed: {card}."),
        "exhausted": kit.say("Used up: {card}."),
        "frozen": kit.say("Frozen: {card}."),
        "thawed": kit.say("Thawed: {card}."),
        "returned": kit.say("Sent back: {card}."),
        "recalled": kit.say("Recalled: {card}."),
    }
    for event in table.events:
        name = _name(kit, world, event)
        if event.kind in said:
            yield said[event.kind].format(card=name)
        elif event.kind == "added" and event.detail.startswith("world"):
            yield kit.say("On its way: {card}.").format(card=name)
        elif event.kind == "added":
            yield kit.say("Gained: {card}.").format(card=name)
    kinds = Counter(event.kind for event in table.events)
    if drawn := kinds["drawn"]:
        yield kit.count("You drew {n} card.", "You drew {n} cards.", drawn)


def _name(kit: Kit, world: World, event: Event) -> str:
    return world.name_of(event.template) if event.template else kit.say("Something unseen")
