"""Finds a `{triggers off}` after which the story does not come to a `{triggers on}`."""

from collections.abc import Iterator

from kiosk.rea import instructions as op
from kiosk.rea.control_flow import CLOSES_FENCE, OPENS_FENCE, offers_of
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.lint.flow import FlowNode, StoryFlow
from kiosk.rea.lint.graphs import leading_to, reach
from kiosk.rea.source import Position

_PAUSES = (op.AwaitChoice, op.LayOut, op.ReignTurn, op.Ask, op.AwaitOutcome, op.PlayWorld)


def check_fence(flow: StoryFlow, reporter: Reporter) -> None:
    """Reports fences left closed. Conditions are trusted, but a reader can take any choice."""
    if not any(map(_closed_at, flow.program.steps())):
        return
    reopening = _leading_out(flow)
    closings: dict[Position, list[FlowNode]] = {}
    for spot in flow.graph.onward:
        if position := _closed_at(spot.step):
            closings.setdefault(position, []).append(spot)
    traps = dict(_traps(flow, reopening)) if flow.interruptions else {}
    fenced = {spot: after for spot, after in flow.graph.onward.items() if not _opens(spot.step)}
    before_a_trap = leading_to(traps, fenced) if traps else set()
    ending = _late_in_last_part(flow)
    for position, spots in closings.items():
        if reopening.isdisjoint(spots):
            is_ending = not ending.isdisjoint(spots)
            reporter.add(
                "style/fenced-ending" if is_ending else "link/fence-never-reopens", position
            )
        elif not before_a_trap.isdisjoint(spots):
            ahead = reach(spots, lambda spot: fenced.get(spot, ()))
            choice = next(offer.position for spot, offer in traps.items() if spot in ahead)
            reporter.add("link/fence-stays-closed", position, choice.file.path, choice.line)


def _leading_out(flow: StoryFlow) -> set[FlowNode]:
    """The spots from which some way opens the fence, before or after their side path returns."""
    graph = flow.graph
    opening = leading_to((s for s in graph.onward if _opens(s.step)), graph.onward, graph.calls)
    returning = leading_to(graph.returns, graph.onward)
    entries = [
        entry
        for spot, called in graph.calls.items()
        if not opening.isdisjoint(graph.onward[spot])
        for entry in called
    ]
    if flow.start in opening:
        entries += flow.handlers("story_start", "story_resume")
    if any(isinstance(spot.step, _PAUSES) and not spot.aside for spot in opening):
        entries += flow.interruptions

    def deeper(spot: FlowNode) -> list[FlowNode]:
        return graph.onward[spot] + (graph.calls.get(spot, []) if spot in returning else [])

    return opening | (returning & reach(entries, deeper))


def _late_in_last_part(flow: StoryFlow) -> set[FlowNode]:
    """What follows a choice in the last of several parts, on the way to the story's end."""
    *earlier, last = flow.program.parts.values()
    ways = {s: to for s, to in flow.graph.onward.items() if earlier and s.routine is last}
    choices = (spot for spot in ways if isinstance(spot.step, op.AwaitChoice))
    ends = (spot for spot in ways if isinstance(spot.step, op.Leave) and not spot.aside)
    return reach(choices, lambda spot: ways.get(spot, ())) & leading_to(ends, ways)


def _traps(flow: StoryFlow, reopening: set[FlowNode]) -> Iterator[tuple[FlowNode, op.Offer]]:
    """Each group of choices with one that leaves no way to open the fence, and that choice."""
    for spot in flow.graph.onward:
        if isinstance(step := spot.step, op.AwaitChoice) and spot in reopening:
            for offer in offers_of(spot.routine, step.start.index, spot.at):
                if spot.moved_to(offer.branch.index) not in reopening and not offer.conditions:
                    yield spot, offer
                    break


def _closed_at(step: op.Instruction) -> Position | None:
    return step.position if isinstance(step, op.SetSwitch) and step == CLOSES_FENCE else None


def _opens(step: op.Instruction) -> bool:
    """Whether a step may open the fence. A checkpoint brings it back as it was."""
    return isinstance(step, op.Restore) or step == OPENS_FENCE
