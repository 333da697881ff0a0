"""The stack of frames as JSON. A frame's place is a name, such as `hall/choice.1`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kiosk.engine.saves.blocks import SAVED_BLOCK
from kiosk.engine.saves.codecs import (
    FLAG,
    INTEGER,
    TEXT,
    dict_of,
    finite,
    one_of,
    optional,
    record,
    row,
    tuple_of,
)
from kiosk.engine.saves.values import NAMED, VALUE
from kiosk.engine.state.model import (
    ActiveWait,
    Awaiting,
    CallFrame,
    ChoiceOption,
    Choosing,
    Ended,
    FrameKind,
    LoopCounter,
    Pause,
    Playing,
    Timer,
)
from kiosk.engine.view import Hand, Question, QuestionType
from kiosk.rea.instructions import AwaitChoice, PlayWorld, Routine, StartTimer, StartWait
from kiosk.rea.program import Program
from kiosk.rea.source import Position

_LOOP_COUNTERS = dict_of(row(LoopCounter, INTEGER, tuple_of(VALUE)))
_QUESTION = optional(record(Question, type=one_of(QuestionType), placeholder=TEXT))
_SETTLED = dict_of(FLAG)
_HAND = record(Hand, deck=TEXT, cards=tuple_of(TEXT), least=INTEGER, most=INTEGER, to_bag=FLAG)


def dump_frame(frame: CallFrame) -> dict[str, Any]:
    return {
        "kind": frame.kind,
        "routine": frame.routine.name,
        "at": frame.routine.stops[frame.index],
        "pause": _dump_pause(frame.pause),
        "section": frame.section.names[0] if frame.section else None,
        "card": frame.card,
        "aside": frame.aside,
        "event": NAMED.dump(frame.event),
        "arguments": NAMED.dump(frame.arguments),
        "discards_result": frame.discards_result,
        "tallies": _LOOP_COUNTERS.dump(frame.loop_counters),
        "options": _dump_options(frame.options),
        "timer": frame.timer and _dump_timer(frame.timer),
        "vigil": frame.wait and _dump_wait(frame.wait),
        "answered": frame.answered,
    }


def load_frames(program: Program, saved: list[Any], lost: list[Position]) -> list[CallFrame]:
    """Reads the stack. If the story has been edited, what no longer fits is dropped."""
    frames: list[CallFrame] = []
    for data in saved:
        frame = _load_frame(program, data)
        if not frame or (frame.kind == "story") != (not frames):
            frames = frames or [_nearest(program, data)]
            lost.append(frames[-1].routine.position)
            break
        frames.append(frame)
        if _has_lost_its_game(frame, data):
            frame.index -= 1
            lost.append(frame.routine.position)
            break
    if not frames:
        raise ValueError("no frames")
    return frames


def _load_frame(program: Program, data: Mapping[str, Any]) -> CallFrame | None:
    if not (routine := program.routines.get(data["routine"])):
        return None
    index = next((index for index, name in routine.stops.items() if name == data["at"]), None)
    if index is None:
        return None
    frame = CallFrame(
        kind=one_of(FrameKind).load(data["kind"]),
        routine=routine,
        index=index,
        pause=_load_pause(program, routine, data["pause"]),
        section=routine.anchors.get(data["section"]),
        card=optional(TEXT).load(data["card"]),
        aside=bool(data["aside"]),
        event=NAMED.load(data["event"]),
        arguments=NAMED.load(data["arguments"]),
        discards_result=bool(data["discards_result"]),
        loop_counters=_LOOP_COUNTERS.load(data["tallies"]),
        options=_load_options(routine, data["options"]),
        timer=_load_timer(program, *data["timer"]) if data["timer"] else None,
        wait=_load_wait(program, *data["vigil"]) if data["vigil"] else None,
        answered=bool(data.get("answered")),
    )
    if index == len(routine.code):
        frame.pause = Ended()
    if isinstance(frame.pause, Awaiting) and not (frame.wait or frame.timer):
        frame.pause = None
    waited_at = frame.waiting_at
    pause = frame.pause
    reworded = isinstance(pause, Choosing) and len(pause.options) < len(data["pause"]["choices"])
    if reworded and isinstance(waited_at, AwaitChoice):
        frame.pause, frame.index = None, waited_at.start.index
    return frame


def _has_lost_its_game(frame: CallFrame, data: Mapping[str, Any]) -> bool:
    was_playing = not frame.pause and "game" in (data["pause"] or ())
    return was_playing and isinstance(frame.routine.code[frame.index - 1], PlayWorld)


def _nearest(program: Program, data: Mapping[str, Any]) -> CallFrame:
    """The start of the section that a lost place was in, or else of its part, or of the story."""
    part = program.parts.get(data["routine"], program.entry)
    anchor = part.anchors.get(str(data["at"]).partition("/")[0])
    return CallFrame("story", part, anchor.index if anchor else 0)


def _dump_pause(pause: Pause | None) -> dict[str, Any] | None:
    match pause:
        case Choosing(options, question, settled):
            asked = {"choices": _dump_options(options), "question": _QUESTION.dump(question)}
            return asked | {"settled": _SETTLED.dump(settled)} if settled else asked
        case Hand():
            return {"hand": _HAND.dump(pause)}
        case Question():
            return {"question": _QUESTION.dump(pause)}
        case Awaiting():
            return {"world": True}
        case Playing(world, game, moves):
            return {"game": game.save(), "of": world, "moves": moves}
    return None


def _load_pause(program: Program, routine: Routine, data: Any) -> Pause | None:
    match data:
        case {"choices": options, "question": question}:
            settled = _SETTLED.load(data.get("settled", {}))
            return Choosing(_load_options(routine, options), _QUESTION.load(question), settled)
        case {"hand": hand}:
            laid_out: Hand = _HAND.load(hand)
            return replace(laid_out, cards=tuple(c for c in laid_out.cards if c in program.cards))
        case {"question": question}:
            asked: Question | None = _QUESTION.load(question)
            return asked
        case {"world": True}:
            return Awaiting()
        case {"game": game, "of": world, "moves": moves} if world in program.worlds:
            return _load_game(program, world, game, int(moves))
    return None


def _load_game(program: Program, world: str, data: Any, moves: int) -> Playing | None:
    """Restores a game, or gives None if its world has been edited and it no longer fits."""
    from kiosk.worlds.game import Game
    from kiosk.worlds.saves import GameSaveError

    try:
        return Playing(world, Game.restore(program.worlds[world], data), moves)
    except GameSaveError:
        return None


def _dump_timer(timer: Timer) -> list[Any]:
    extent = timer.start.extent
    return [extent.routine.name, extent.key, timer.left, timer.total, timer.has_paused]


def _load_timer(
    program: Program, routine: str, key: str, left: float, total: float, has_paused: bool
) -> Timer | None:
    start = _opener(program, routine, key)
    if not isinstance(start, StartTimer):
        return None
    return Timer(start, finite(left), finite(total), bool(has_paused))


def _dump_wait(wait: ActiveWait) -> list[Any]:
    extent = wait.watch.extent
    return [extent.routine.name, extent.key, wait.escape, wait.waited, wait.may_skip]


def _load_wait(
    program: Program,
    routine: str,
    key: str,
    escape: float | None,
    waited: float,
    may_skip: bool = False,
) -> ActiveWait | None:
    watch = _opener(program, routine, key)
    if not isinstance(watch, StartWait):
        return None
    return ActiveWait(
        watch, None if escape is None else finite(escape), finite(waited), bool(may_skip)
    )


def _opener(program: Program, routine: str, key: str) -> StartWait | StartTimer | None:
    return program.routines[routine].extents.get(key) if routine in program.routines else None


def _dump_options(options: tuple[ChoiceOption, ...]) -> list[list[Any]]:
    return [
        [o.offer.key, o.label, *([SAVED_BLOCK.dump(o.before)] if o.before else ())] for o in options
    ]


def _load_options(routine: Routine, data: list[list[Any]]) -> tuple[ChoiceOption, ...]:
    return tuple(
        ChoiceOption(routine.options[key], str(label), *map(SAVED_BLOCK.load, before))
        for key, label, *before in data
        if key in routine.options
    )
