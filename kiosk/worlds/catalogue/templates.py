"""Reads card templates and their effects, keeping where each was written."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from kiosk.text import did_you_mean
from kiosk.worlds.catalogue.fields import LARGEST, FieldReader, is_a
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.located_json import JsonNode
from kiosk.worlds.effects import EFFECTS, Effect, EffectError, read_effect
from kiosk.worlds.keywords import keyword_named, parse_keyword
from kiosk.worlds.model import HOOKS, RARITY_WEIGHTS, Template

PASSIVE = "onEndOfTurnPassive"

_CUES = ("Play", "EndTurn", "Discard", "Clear", "PartialClear", "WhileVisible")
_COMMON = ("kind", "name", "insetKey", "rarity", "canExile", "fx", "keywords")
_OF_KIND = {
    "player": ("effect", "energyCost", "exhaust", "canDestroy"),
    "world": ("cost", "discardable", *HOOKS),
}
_NOTHING = '{"kind": "None"}'


class EffectSource(NamedTuple):
    """A whole effect. Its node's key is `effect`, a hook, or the passive's."""

    node: JsonNode
    effect: Effect

    def parts(self) -> Iterator[tuple[JsonNode, Effect]]:
        return ((self.node.at(*path), part) for path, part in self.effect.walk())


@dataclass(frozen=True)
class TemplateSource:
    node: JsonNode
    template: Template
    effects: tuple[EffectSource, ...]
    sound: bool


def read_cards(file: FieldReader, findings: Findings) -> dict[str, TemplateSource]:
    nodes = file.under("C3").members("cardTemplates")
    return {id: _read_card(id, node, findings) for id, node in nodes.items()}


def read_written(node: JsonNode | None, label: str, findings: Findings) -> EffectSource | None:
    """Reads an effect with its place. `label` is the rule broken by what is no effect at all."""
    if not node or not is_a(dict, node, label, findings):
        return None
    try:
        written = EffectSource(node, read_effect(node.plain()))
    except EffectError as error:
        for problem in error.problems:
            rule = "C2" if problem.about == "keyword" else "C1"
            place = node.at(*problem.path)
            kind = place.get("kind") if problem.about == "kind" else None
            hint = did_you_mean(str(kind.value), EFFECTS) if kind else ""
            findings.error(rule, kind or place, _sentence(problem.message), hint)
        return None
    for place, part in written.parts():
        known = [field.alias or name for name, field in type(part).model_fields.items()]
        FieldReader(place, "C1", findings).notice_typos(known)
    return written


def _read_card(id: str, node: JsonNode, findings: Findings) -> TemplateSource:
    fields = FieldReader(node, "C3", findings)
    fields.require("kind", "name")
    kind = fields.one_of("kind", _OF_KIND)
    template = Template(
        id=id,
        kind="world" if kind == "world" else "player",
        name=" ".join(fields.text("name").split()) or id,
        keywords=_keywords(fields, findings),
        inset_key=fields.under("W2").text("insetKey") or None,
        rarity=fields.one_of("rarity", RARITY_WEIGHTS, "common"),
        can_exile=fields.under("C4a").flag("canExile", True),
        fx=dict(_cues(fields.items("fx"), findings)),
    )
    effects: list[EffectSource] = []
    if kind:
        template, effects = (_hazard if kind == "world" else _player)(template, fields, findings)
        fields.notice_typos((*_COMMON, *_OF_KIND[kind]))
        _notice_other_kind(node, kind, findings)
    return TemplateSource(node, template, tuple(effects), findings.is_sound(node))


def _player(
    card: Template, fields: FieldReader, findings: Findings
) -> tuple[Template, list[EffectSource]]:
    fields.require("effect")
    written = read_written(fields.node.get("effect"), "C3", findings)
    card = replace(
        card,
        effect=written.effect if written else None,
        energy_cost=fields.number("energyCost"),
        exhaust=fields.under("C4").flag("exhaust"),
        can_destroy=fields.flag("canDestroy", True),
    )
    return card, [written] if written else []


def _hazard(
    card: Template, fields: FieldReader, findings: Findings
) -> tuple[Template, list[EffectSource]]:
    node = fields.node
    fields.require("cost", "keywords", "discardable")
    for hook in HOOKS:
        if not node.get(hook):
            # Early files were written before onDraw was.
            report = findings.warn if hook == "onDraw" else findings.error
            hint = f'For a hook that does nothing, write "{hook}": {_NOTHING}.'
            report("C3", node, f"{quoted(card.id)} has no {hook}.", hint)
    if persistent := node.get("persistent"):
        findings.warn("C3", persistent, '"persistent" is ignored.', "Lockdown lasts by itself.")
    hooks = {hook: it for hook in HOOKS if (it := read_written(node.get(hook), "C3", findings))}
    card = replace(
        card,
        cost=fields.number("cost", least=-LARGEST),
        discardable=fields.flag("discardable"),
        hooks={hook: written.effect for hook, written in hooks.items()},
    )
    return card, list(hooks.values())


def _notice_other_kind(node: JsonNode, kind: str, findings: Findings) -> None:
    other, card = ("player", "a hazard") if kind == "world" else ("world", "a player card")
    for key in _OF_KIND[other]:
        if member := node.get(key):
            label = "C4" if key == "exhaust" else "C3"
            findings.warn(label, member, f"{quoted(key)} does nothing on {card}.")


def _keywords(fields: FieldReader, findings: Findings) -> dict[str, int]:
    if applied := fields.node.get("appliedKeywords"):
        message = '"appliedKeywords" is only written by effects, during a game.'
        findings.error("C2a", applied, message, 'Use "keywords".')
    keywords: dict[str, int] = {}
    for node in fields.under("C2a").items("keywords"):
        if is_a(str, node, "C2a", findings):
            label = "C2"
            try:
                keyword_named(str(node.value).partition(":")[0])
                label = "C2a"
                keywords.setdefault(*parse_keyword(str(node.value)))
            except ValueError as error:
                findings.error(label, node, _sentence(str(error)))
    return keywords


def _cues(nodes: list[JsonNode], findings: Findings) -> Iterator[tuple[str, str]]:
    for node in nodes:
        fields = FieldReader(node, "C3", findings)
        fields.require("kind", "key")
        cue, key = fields.text("kind"), fields.text("key")
        if cue in _CUES:
            yield cue, key
        elif findings.is_sound(node):
            message = f"This sound never plays: there is no cue {quoted(cue)}."
            findings.warn("C3", node.at("kind"), message, f"Use one of: {', '.join(_CUES)}.")


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."
