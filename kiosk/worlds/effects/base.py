"""What every effect has, the one registry of kinds, and reading an effect from its JSON."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictStr,
    ValidationError,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails

from kiosk.worlds.actions import Need
from kiosk.worlds.keywords import keyword_named
from kiosk.worlds.model import Kind, World
from kiosk.worlds.operations import EffectContext, GameOperations, Moment
from kiosk.worlds.state import GameCard, GameState
from kiosk.worlds.view import CardChange


def several(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def between(least: int, most: int, noun: str) -> str:
    if least >= most:
        return several(most, noun)
    return f"{f'{least} to' if least else 'up to'} {several(most, noun)}"


def gain(amount: int, what: str) -> str:
    return f"{'Gain' if amount > 0 else 'Lose'} {abs(amount)} {what}." if amount else ""


def sentences(texts: Iterable[str]) -> str:
    return " ".join(text for text in texts if text)


UNPLAYABLE = "This card cannot be played."
NO_HAZARD = "There is no hazard to use it on."
MAX_NESTING = 100
MAX_NUMBER = 2**53  # JSON is exact up to here.
OLD_KINDS = {"GainAlarmGuard": "GainKeywordGuard"}
EFFECTS: dict[str, type["Effect"]] = {}

Path = tuple[str | int, ...]
Number = Annotated[int, Field(strict=True, ge=-MAX_NUMBER, le=MAX_NUMBER)]
Count = Annotated[int, Field(strict=True, ge=0, le=MAX_NUMBER)]
Keyword = Annotated[StrictStr, AfterValidator(keyword_named)]


class Reference(NamedTuple):
    field: str
    sort: Literal["template", "pool"]
    id: str
    kind: Kind | None = None  # What the template must be.


class Step(NamedTuple):
    effect: "Effect"
    leading: bool  # It must be usable, where a later step only needs its choice to be possible.


class EffectFields(BaseModel):
    model_config = ConfigDict(
        frozen=True, alias_generator=to_camel, extra="allow", defer_build=True
    )


class Effect(EffectFields):
    """What a card does. A public subclass is one kind, with its fields, `run` and `describe`."""

    kind: ClassVar[str]
    chooses: ClassVar[bool] = False  # It does nothing where no choice can be made.
    leads: ClassVar[bool] = True  # It can be a card's whole effect, first step or branch.

    def __init_subclass__(cls, kind: str | None = None) -> None:
        super().__init_subclass__()
        if cls.__module__ != __name__ and not cls.__name__.startswith("_"):
            cls.kind = kind or cls.__name__
            EFFECTS[cls.kind] = cls

    def run(self, operations: GameOperations, context: EffectContext) -> None:
        raise NotImplementedError

    def describe(self, world: World, moment: Moment) -> str:
        """The rules text, in whole sentences."""
        raise NotImplementedError

    def need(self, state: GameState, card: GameCard) -> Need | None:
        """The choice to make when `card` is played."""
        return None

    def obstacle(self, state: GameState) -> str | None:
        """Why it is not usable, apart from its choice."""
        return None if self.leads else UNPLAYABLE

    def strength(self, state: GameState, hazard: GameCard, hand: Sequence[GameCard]) -> int:
        """The progress that it would give a hazard."""
        return 0

    def lead(self, state: GameState, hand: Sequence[GameCard]) -> CardChange | None:
        """The number that sums it up, if one does."""
        return None

    def references(self) -> Iterator[Reference]:
        return iter(())

    def inner(self) -> Iterator[tuple[Path, "Effect"]]:
        return iter(())

    def acts_at(self, moment: Moment) -> bool:
        return moment == "play" or not self.chooses

    def words(self, world: World, moment: Moment = "play") -> str:
        """The rules text, which is empty if it would do nothing."""
        return self.describe(world, moment) if self.acts_at(moment) else ""

    def clause(self, world: World, moment: Moment) -> str:
        """The same as part of one sentence, so that an "if" or an "or" plainly covers it all."""
        text = self.words(world, moment).rstrip(".!")
        return text[:1].lower() + text[1:]

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, "Effect"]]:
        yield path, self
        for step, effect in self.inner():
            yield from effect.walk(path + step)

    def ungated(self) -> Iterator["Effect"]:
        """Itself, and its steps and branches at any depth, but nothing behind a gate."""
        yield self

    def branch_count(self) -> int:
        return 0

    def plan(self, branch: int, leading: bool = True) -> list[Step] | None:
        """What a play with this branch number runs, or None if some Modal has no such branch."""
        return [Step(self, leading)]

    @cached_property
    def plans(self) -> dict[int | None, list[Step] | None]:
        """The steps of each play, by branch number, or under None if there is no branch."""
        branches = [*range(self.branch_count())] or [None]
        return {branch: self.plan(branch or 0) for branch in branches}


class Selection(Effect):
    """An effect on `min` to `max` chosen cards."""

    chooses = True
    min: Count
    max: Count

    @model_validator(mode="after")
    def _in_order(self) -> "Selection":
        if self.min > self.max:
            raise ValueError(f"min ({self.min}) is above max ({self.max})")
        return self


class Problem(NamedTuple):
    path: Path  # From the effect that was read.
    message: str
    about: Literal["kind", "keyword", "field"]


class EffectError(ValueError):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("; ".join(problem.message for problem in problems))
        self.problems = problems


class _KindError(ValueError):
    pass


def _build(data: Any) -> Effect:
    if isinstance(data, Effect):
        return data
    if not isinstance(data, Mapping) or not isinstance(data.get("kind"), str):
        raise _KindError('An effect is an object with a "kind"')
    kind = OLD_KINDS.get(data["kind"], data["kind"])
    if kind not in EFFECTS:
        raise _KindError(f"{kind!r} is not a kind of effect")
    fields = {key: value for key, value in data.items() if key != "kind" and value is not None}
    return EFFECTS[kind].model_validate(fields)


Inner = Annotated[Effect, BeforeValidator(_build)]


def read_effect(data: object) -> Effect:
    """An effect from its JSON. Raises EffectError, with every problem in it."""
    if _too_deep(data):
        raise EffectError([Problem((), f"Effects nest over {MAX_NESTING} deep", "field")])
    try:
        return _build(data)
    except _KindError as error:
        raise EffectError([Problem((), str(error), "kind")]) from None
    except ValidationError as error:
        raise EffectError([_problem(each) for each in error.errors()]) from None


def _too_deep(data: object) -> bool:
    level = [data]
    for _ in range(MAX_NESTING + 1):
        values = [value for each in level if isinstance(each, Mapping) for value in each.values()]
        level = [item for each in values for item in (each if isinstance(each, list) else [each])]
    return bool(level)


def _problem(error: ErrorDetails) -> Problem:
    path, cause = error["loc"], error.get("ctx", {}).get("error")
    if isinstance(cause, _KindError):
        return Problem(path, str(cause), "kind")
    name = next((part for part in reversed(path) if isinstance(part, str)), "")
    if cause is not None:
        return Problem(path, str(cause), "keyword" if name in ("keyword", "tag") else "field")
    if error["type"] == "missing":
        return Problem(path, f'"{name}" is missing', "field")
    wanted = {"model_type": "should be an object", "tuple_type": "should be a list"}
    message = wanted.get(error["type"], error["msg"].removeprefix("Input "))
    return Problem(path, f'"{name}" {message}', "field")
