"""The selector's reasons, as staff would say them."""

from kiosk.engine.explanation import Explanation, Obstacle, Outcome, Verdict
from kiosk.rea.input_kinds import input_kind
from kiosk.site.bindings.names import quoted

_OUTCOMES: dict[Outcome, str] = {
    "card": "It woke “{subject}”.",
    "option": "It took the choice “{subject}”.",
    "block": "The story was waiting for it, and went on.",
    "handler": "The story answered it without a card.",
    "fenced": "The story had switched triggers off (the fence).",
    "busy": "“{subject}” was still playing, and cards wake one at a time.",
    "too long": "It is longer than 8 KB, which is more than a story takes.",
}

_OBSTACLES: dict[Obstacle, str] = {
    "fenced": "Triggers were switched off.",
    "busy": "Another card was still playing.",
    "pattern": "The {noun} does not fit its pattern: {detail}",
    "not bound": "It is bound to another {noun}: {detail}",
    "bound elsewhere": "Its pattern fits, but this {noun} is bound to another card.",
    "when": "This part of its condition was not true: {detail}",
    "unknown": "This part of its condition was unknown, as a sensor was silent: {detail}",
    "cooldown": "It was cooling down, with {detail} more to sit out.",
    "drawn": "It was already drawn in this visit, and does not repeat.",
    "in the Bag": "It was in the visitor’s Bag.",
    "in play": "It was already playing.",
    "set aside": "It had been played and set aside.",
    "gone": "It had been played, and is gone for this visit.",
    "not offered": "It takes a choice that was not on offer at that point.",
    "outranked": "It could have woken, but “{subject}” came first.",
    "taken": "The story took the {noun} first, for a prompt or a choice.",
}
_MISFITS = ("pattern", "not bound", "bound elsewhere")


def noun_for(kind: str) -> str:
    return "message" if kind == "text" else input_kind(kind).noun or kind.replace("_", " ")


def title_of(kind: str, value: str | None) -> str:
    noun = noun_for(kind).capitalize()
    return f"{noun} {quoted(value)}" if value else noun


def summary(explanation: Explanation) -> str:
    """What the input did, or the nearest that it came."""
    noun = noun_for(explanation.kind)
    if explanation.outcome == "busy" and not explanation.subject:
        return "The story was still answering something else."
    if explanation.outcome != "no_match":
        return _OUTCOMES[explanation.outcome].format(subject=explanation.subject)
    if explanation.orphan:
        return f"It is bound to “{explanation.orphan}”, a card that the story no longer has."
    if not explanation.verdicts:
        return f"This story has no card for any {noun}."
    nearest = explanation.verdicts[0]
    if nearest.obstacle in _MISFITS:
        return f"No card answers to this {noun}."
    return f"“{nearest.name}” did not wake. {reason(nearest, explanation)}"


def reason(verdict: Verdict, explanation: Explanation) -> str:
    if verdict.obstacle is None:
        return "It woke." if explanation.outcome == "card" else "Its choice was taken."
    if verdict.obstacle == "when" and not verdict.detail:
        return "Its condition or its pattern has a mistake, which wayside check will show."
    return _OBSTACLES[verdict.obstacle].format(
        noun=noun_for(explanation.kind), detail=verdict.detail, subject=explanation.subject
    )


def is_near(verdict: Verdict) -> bool:
    """Whether the input was meant for this card."""
    return verdict.obstacle not in _MISFITS
