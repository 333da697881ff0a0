"""What would go wrong, or go to waste, in a game."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from kiosk.worlds.catalogue import Source
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.layout import NEVER_THEMED, FileRole
from kiosk.worlds.catalogue.located_json import JsonNode
from kiosk.worlds.catalogue.templates import PASSIVE, EffectSource, TemplateSource
from kiosk.worlds.effects import Effect
from kiosk.worlds.keywords import CONCEALED
from kiosk.worlds.model import DOOR, WALKER

_HELD = ("onDraw", "onEndOfTurn", "onPartialClear")
"""The hooks that run while their hazard is in hand."""
_RESEED = 'To bring a hazard back, use AddWorldCardToDeck with "bTop": true.'


def check(source: Source, findings: Findings) -> None:
    check_cards(source.own.values(), findings)
    _check_effects([source.passive] if source.passive else [], findings)
    if source.sound:
        _check_way_out(source, findings)
        _check_walker(source, findings)
        _check_threat(source, findings)
        _check_light_and_heat(source, findings)
        _check_pools(source, findings)


def check_cards(cards: Iterable[TemplateSource], findings: Findings) -> None:
    _check_effects((written for card in cards for written in card.effects), findings)


def _check_effects(effects: Iterable[EffectSource], findings: Findings) -> None:
    for written in effects:
        for node, effect in written.parts():
            _check_inert(written, node, effect, findings)
            for key in ("offeredCount", "chooseCount") if effect.kind == "OfferBoon" else ():
                if node.at(key).value == 0:
                    findings.warn("C1", node.at(key), f"OfferBoon gives nothing, as {key} is 0.")


def _check_inert(written: EffectSource, node: JsonNode, effect: Effect, findings: Findings) -> None:
    hook, kind = written.node.key, effect.kind
    label = "C3a" if hook == PASSIVE else "C1"
    keys = list(_keys(node, written.node))
    is_automatic = hook != "effect" or "then" in keys
    place = f"in {hook}" if hook != "effect" else "behind a gate"
    if kind == "DestroySelf" and hook != "onEndOfTurn":
        findings.warn("C1a", node, "DestroySelf does nothing outside a hazard's onEndOfTurn.")
    elif effect.chooses and is_automatic and kind != "Modal":
        message = f"{kind} is inert {place}: it does nothing where the player makes no choice."
        findings.warn(label, node, message, _RESEED if kind == "ReturnWorldCards" else "")
    elif kind == "Modal" and is_automatic and len(node.at("branches").items) > 1:
        findings.warn(label, node, f"Modal always takes its first branch {place}.")
    elif not effect.leads and not is_automatic and not _is_later_step(node, written.node):
        message = f"A card cannot be played for {kind} alone, or with it first."
        findings.warn(label, node, message, "Make it a later step of a Sequence.")
    elif "self" in (node.at("target").value, node.at("zone").value) and hook not in _HELD:
        findings.warn(label, node, f'{kind} is inert here: no hazard in hand is its "self".')


def _keys(node: JsonNode, top: JsonNode) -> Iterator[str | int]:
    """From `node` up to `top`."""
    while node is not top and node.parent:
        yield node.key
        node = node.parent


def _is_later_step(node: JsonNode, top: JsonNode) -> bool:
    return any(key == "steps" and index for index, key in pairwise(_keys(node, top)))


def _check_way_out(source: Source, findings: Findings) -> None:
    walker, door = source.reached[WALKER], source.reached.get(DOOR)
    if "SurviveWorld" not in _kinds(source.effects):
        message = f"{quoted(source.world.id)} cannot be won: nothing leads to SurviveWorld."
        findings.error("D1", (door or walker).node, message, "Clearing the Door must win.")
        return
    leaving = walker.template.hooks.get("onDiscarded")
    parts = leaving.walk() if leaving and walker.template.discardable else ()
    if not any(name.id == DOOR for _, part in parts for name in part.references()):
        findings.warn("D1", walker.node.at("onDiscarded"), f"Discarding {WALKER} adds no Door.")
    for card in (walker, door):
        if card and card.template.can_exile:
            message = f"{quoted(card.template.id)} can be exiled, which leaves no way out."
            findings.warn("C4a", card.node.at("canExile"), message, 'Write "canExile": false.')


def _check_walker(source: Source, findings: Findings) -> None:
    *before, _ = (line for act in source.acts for line in act.entries if line[1].count)
    for node, entry in before:
        if entry.template == WALKER:
            findings.warn("D1", node, f"{WALKER} belongs only at the end of act 3.")
    for card in source.own.values():
        if card.template.name in NEVER_THEMED:
            message = f"{quoted(card.template.name)} is the name of a card that is never themed."
            findings.warn("N1", card.node.at("name"), message)


def _check_threat(source: Source, findings: Findings) -> None:
    if source.world.threat is None:
        message = "This world has no threat, so a Door can be held at no cost."
        hint = 'Name its signature hazard in "threatTemplateId".'
        findings.warn("N2", source.files[FileRole.CARDS], message, hint)


def _check_light_and_heat(source: Source, findings: Findings) -> None:
    kinds, world = _kinds(source.effects), source.world
    concealed = [card for card in source.reached.values() if card.template.keywords.get(CONCEALED)]
    if concealed and "GainLight" not in kinds:
        message = f"{quoted(world.id)} has {CONCEALED} hazards, and no source of Light."
        hint = "Let the player get a card with GainLight. startLight alone runs out."
        findings.warn("C1", concealed[0].node.at("keywords"), message, hint)
    if "GainHeat" not in kinds and not world.start_heat:
        for written in source.effects:
            for node, effect in written.parts():
                if effect.kind == "ThawCards" and node.at("heatCost").value:
                    message = f"ThawCards costs Heat, and {quoted(world.id)} gives none."
                    findings.warn("C1", node, message, "Add startHeat, or a card with GainHeat.")


def _check_pools(source: Source, findings: Findings) -> None:
    world, triggers = source.world, source.files[FileRole.CARDS].at("boonTriggers").items
    effects = (node for written in source.effects for node, _ in written.parts())
    for name in (node.at("setId") for node in (*effects, *triggers)):
        pool = world.pools.get(str(name.value))
        if pool is not None and all(world.catalogue[id].kind != "player" for id in pool):
            message = f"The pool {quoted(str(name.value))} has no player card, so it gives nothing."
            findings.warn("D2", name, message, "Hazards in a pool are ignored.")


def _kinds(effects: Iterable[EffectSource]) -> set[str]:
    return {part.kind for written in effects for _, part in written.effect.walk()}
