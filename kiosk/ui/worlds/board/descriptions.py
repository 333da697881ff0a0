"""What the board says: of a card, of what to do next, and of what has just happened."""

from collections import Counter
from collections.abc import Iterator

from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.worlds.board.selection import CardSelection, PendingPlay
from kiosk.worlds.model import World
from kiosk.worlds.view import BoardView, Event, GameCardView, Preview, TurnForecast


def card_words(style: Style, card: GameCardView) -> str:
    """All of a card, for read-aloud."""
    if card.concealed:
        return f"{style.tr('Concealed')}. {cost_words(style, card)}"
    keywords = [f"{keyword.label}." for keyword in card.keywords]
    parts = f"{card.name}.", cost_words(style, card), *keywords, card.text, card.why_not or ""
    return " ".join(filter(None, parts))


def cost_words(style: Style, card: GameCardView) -> str:
    if card.concealed:
        return style.tr("It shows at {n} Light.").format(n=card.depth)
    if card.kind == "player":
        return style.tr("Costs {n} energy.").format(n=card.cost) if card.cost else ""
    words = style.tr("Progress {n} of {cost}.").format(n=card.progress, cost=max(card.cost, 0))
    if card.cost != card.base_cost:
        words += " " + style.tr("It usually needs {n}.").format(n=card.base_cost)
    return words


def preview_words(style: Style, preview: Preview) -> str:
    words = style.tr("Adds {n} progress.").format(n=preview.amount)
    return f"{words} {style.tr('Clears')}." if preview.clears else words


def discard_words(style: Style, hazard: GameCardView) -> str:
    if not hazard.discardable:
        return style.tr("It cannot be discarded, only cleared.")
    if hazard.concealed:
        return style.tr("You cannot see what discarding it would do.")
    costs = [rule.text for rule in hazard.rules if rule.hook == "onDiscarded"]
    if not costs:
        return style.tr("Discarding it costs nothing.")
    return style.tr("If you discard it: {what}").format(what=" ".join(costs))


def prompt_words(style: Style, selection: CardSelection) -> tuple[str, str]:
    """What to know or do now, and then what else is worth the room."""
    card, offer = selection.held, selection.board.offer
    if offer:
        pick = style.count("Choose {n} card to keep.", "Choose {n} cards to keep.", offer.picks)
        place = style.tr("It goes to your discards.") if offer.to_discard else ""
        return (f"{card.name}: {card.text}", place) if card else (pick, place)
    if selection.pending is None or card is None:
        return "", ""
    if card.kind == "world":
        others = [str(rule) for rule in card.rules if rule.hook != "onDiscarded"]
        return discard_words(style, card), " ".join([cost_words(style, card), *others])
    return _playing_words(style, selection.pending)


def _playing_words(style: Style, pending: PendingPlay) -> tuple[str, str]:
    card = pending.card
    rules = pending.way.text if pending.way and len(card.ways) > 1 else card.text.replace("\n", " ")
    if not card.playable:
        return card.why_not or "", rules
    if pending.is_branching:
        return style.tr("Choose how to play it."), ""
    return (pending.need.prompt, rules) if pending.need else (card.name, rules)


def room_words(style: Style, board: BoardView, forecast: TurnForecast) -> tuple[str, str]:
    """How much of the hand the hazards take, and what that leaves for the next turn."""
    held = sum(card.kind == "world" for card in board.hand)
    taken = style.tr("Hazards take {n} of {all} places.").format(n=held, all=forecast.places)
    if not forecast.draws:
        # With no loss, there is no next turn because ending this one wins.
        return taken, style.tr("Next turn you draw nothing, and lose.") if forecast.loss else ""
    return taken, style.tr("Next turn you draw {n}.").format(n=forecast.draws)


def cost_of_turn_words(style: Style, forecast: TurnForecast) -> str:
    said = []
    if forecast.loss:
        said.append(style.tr("Ending this turn loses the game."))
    elif forecast.hp < 0:
        said.append(style.tr("Ending this turn costs {n} health.").format(n=-forecast.hp))
    if forecast.partial:
        said.append(style.tr("A concealed hazard may do more."))
    return " ".join(said)


def danger_words(style: Style, board: BoardView, forecast: TurnForecast) -> str:
    """Why ending the turn would lose."""
    if forecast.loss == "health":
        words = style.tr("You have {hp} health, and ending this turn takes it all.")
        return words.format(hp=board.hp)
    if forecast.loss != "no_player_cards":
        return style.tr("No card would be left that could lead to the Door.")
    if forecast.hazards >= forecast.places:
        words = style.tr(
            "Hazards would take all {n} places in your hand, and you could draw no card. "
            "Clear or discard one first, if you can."
        )
        return words.format(n=forecast.places)
    return style.tr("You could draw no card next turn.")


def act_words(style: Style, board: BoardView) -> str:
    """Announces an act after the first that has just begun, and is otherwise empty."""
    is_new = board.act > 1 and any(event.kind == "act" for event in board.events)
    return style.tr("Act {n} begins.").format(n=board.act) if is_new else ""


def news_words(style: Style, world: World, board: BoardView) -> str:
    """The last action's doings. Harm comes first, since the end may be cut off."""
    said = *harm_words(style, world, board), act_words(style, board), *_doings(style, world, board)
    counted = Counter(filter(None, said))
    news = " ".join(words if n == 1 else f"{words} (×{n})" for words, n in counted.items())
    return news or style.tr("Play a card, or end the turn.")


def harm_words(style: Style, world: World, board: BoardView) -> Iterator[str]:
    lost: Counter[str] = Counter()
    culprit = ""
    for event in board.events:
        if event.kind in ("hook", "played"):
            culprit = world.name if event.detail == "passive" else _name(style, world, event)
        elif event.kind == "hp" and event.amount < 0:
            lost[culprit or world.name] -= event.amount
    for name, amount in lost.items():
        yield style.tr("{card} cost you {n} health.").format(card=name, n=amount)


def _doings(style: Style, world: World, board: BoardView) -> Iterator[str]:
    said = {
        "cleared": style.tr("Cleared: {card}."),
        "destroyed": style.tr("Destroyed: {card}."),
        "exhausted": style.tr("Used up: {card}."),
        "frozen": style.tr("Frozen: {card}."),
        "thawed": style.tr("Thawed: {card}."),
        "returned": style.tr("Sent back: {card}."),
        "recalled": style.tr("Recalled: {card}."),
    }
    for event in board.events:
        name = _name(style, world, event)
        if event.kind in said:
            yield said[event.kind].format(card=name)
        elif event.kind == "added" and event.detail.startswith("world"):
            yield style.tr("On its way: {card}.").format(card=name)
        elif event.kind == "added":
            yield style.tr("Gained: {card}.").format(card=name)
    # Hazards are not counted, as they were not in "Next turn you draw".
    templates = (world.catalogue.get(e.template or "") for e in board.events if e.kind == "drawn")
    if drawn := sum(each.kind == "player" for each in templates if each):
        yield style.count("You drew {n} card.", "You drew {n} cards.", drawn)


def _name(style: Style, world: World, event: Event) -> str:
    return world.name_of(event.template) if event.template else style.tr("Something unseen")
