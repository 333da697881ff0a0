"""Whether two worlds would feel like one."""

from collections import Counter
from collections.abc import Iterator

from kiosk.worlds.catalogue import Source
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.layout import NEVER_THEMED, FileRole
from kiosk.worlds.catalogue.located_json import JsonNode
from kiosk.worlds.model import Template

_MECHANICS = {
    "DealProgressAll": "sweeping",
    "DealProgressScaled": "scaled progress",
    "DestroyCardInHand": "destroying cards",
    "DiscardThenDraw": "discarding",
    "ExileTopWorldCards": "exile",
    "GainLight": "Light",
    "GainHeat": "Heat",
    "FreezeCards": "Heat",
    "ThawCards": "Heat",
    "ReturnPlayerDiscardToTop": "recall",
    "RecallPlayerDiscard": "recall",
    "GainKeywordGuard": "Alarm",
}
"""By effect kind. Each keyword that is applied, removed or gated on is a mechanic too."""


class Identity:
    """The traits by which one world is compared with another."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.name = quoted(source.world.id)
        self.verb = " ".join(source.world.meta.get("signatureVerb", "").casefold().split())
        self.rewards = dict(_rewards(source))
        """Where each card is granted, by its id."""
        cards = [source.reached[id].template for id in self.rewards]
        self.workings = {card.id: _workings(card) for card in cards}
        self.lead = _leading_mechanic(cards)


def compare(earlier: Identity, later: Identity, findings: Findings) -> None:
    for id, card in later.source.own.items():
        if id in earlier.source.own:
            message = f"{earlier.name} has a template called {quoted(id)} too."
            findings.warn("N1", card.node, message, "The two could never share an allCards.json.")

    theirs = {workings: id for id, workings in earlier.workings.items()}
    shared = [id for id in later.rewards if id in earlier.rewards or later.workings[id] in theirs]
    for id in shared:
        if id in earlier.rewards:
            message = f"{earlier.name} and {later.name} both grant the reward {quoted(id)}."
        else:
            twin = quoted(theirs[later.workings[id]])
            message = f"The reward {quoted(id)} works just like {twin} in {earlier.name}."
        findings.warn("D2", later.rewards[id], message, "Worlds differ by their rewards.")

    files, hint = later.source.files, "Build one of them around something else."
    if later.verb and later.verb == earlier.verb:
        message = f"{earlier.name} has the signature verb {quoted(later.verb)} too."
        findings.warn("SV1", files[FileRole.META].at("signatureVerb"), message, hint)
    elif later.lead and later.lead == earlier.lead:
        message = f"The rewards of {earlier.name} lead with {later.lead} too: one signature."
        findings.warn("SV1", files[FileRole.CARDS], message, hint)
    elif len(shared) * 2 > len(later.rewards):
        message = f"Most of the rewards are those of {earlier.name}: one signature."
        findings.warn("SV1", files[FileRole.CARDS], message, hint)


def _rewards(source: Source) -> Iterator[tuple[str, JsonNode]]:
    """A world's reward cards. A starter card counts only if won by clearing, and Panic never."""
    starters = {entry.template for entry in source.world.starter}
    for id, node, hook in _grants(source):
        card = source.reached.get(id)
        is_reward = id not in NEVER_THEMED and (hook == "onCleared" or id not in starters)
        if is_reward and card and card.sound and card.template.kind == "player":
            yield id, node


def _grants(source: Source) -> Iterator[tuple[str, JsonNode, str | int]]:
    for boon in source.world.boons:
        yield from ((id, source.files[FileRole.CARDS].at("boonTriggers"), "") for id in boon.cards)
    for written in source.effects:
        for node, effect in written.parts():
            for name in effect.references():
                ids = source.world.pools.get(name.id, ()) if name.sort == "pool" else (name.id,)
                yield from ((id, node.at(name.field), written.node.key) for id in ids)


def _workings(card: Template) -> str:
    effect = [
        (path, part.kind, part.model_dump(exclude={*(part.model_extra or ())}))
        for path, part in (card.effect.walk() if card.effect else ())
    ]
    return repr((card.energy_cost, card.exhaust, sorted(card.keywords.items()), effect))


def _leading_mechanic(rewards: list[Template]) -> str | None:
    """The mechanic that at least half of the rewards use, if there are several such cards."""
    counts = Counter[str]()
    for card in rewards:
        parts = card.effect.walk() if card.effect else ()
        used = {_MECHANICS.get(part.kind) or getattr(part, "keyword", "") for _, part in parts}
        counts.update(sorted(used - {""}))
    for mechanic, count in counts.most_common(1):
        if count > 1 and count * 2 >= len(rewards):
            return mechanic
    return None
