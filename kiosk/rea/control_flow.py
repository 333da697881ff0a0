"""Where the story can go from one instruction, without leaving its routine."""

from collections.abc import Iterator

from kiosk.rea import instructions as op

OPENS_FENCE = op.SetSwitch("triggers", on=True)
CLOSES_FENCE = op.SetSwitch("triggers", on=False)


def offers_of(routine: op.Routine, start: int, end: int) -> Iterator[op.Offer]:
    """The options of one group, without those of the groups inside its branches."""
    index = start
    while index < end:
        if isinstance(step := routine.code[index], op.Offer):
            yield step
            skip_branch = routine.code[index + 1]
            index = skip_branch.to.index if isinstance(skip_branch, op.Jump) else index + 1
        else:
            index += 1


def following(routine: op.Routine, index: int) -> list[int]:
    labels: tuple[op.JumpTarget, ...] = ()
    match routine.code[index]:
        case op.Leave() | op.LeaveTunnel():
            return []
        case op.Jump(to):
            return [to.index]
        case op.AwaitChoice(start):
            return [offer.branch.index for offer in offers_of(routine, start.index, index)]
        case op.Switch(_, cases, default):
            return [*(label.index for _, label in cases), default.index]
        case op.Meet(extent, _, escaped, kind="wait"):
            labels = (extent.end, escaped)
        case op.Vary(_, _, alternatives, done):
            labels = (*alternatives, done)
        case (
            op.JumpUnless(_, to)
            | op.Wait(op.Extent(end=to))
            | op.AwaitInput(escaped=to)
            | op.Meet(escaped=to)
            | op.Exclusive(taken=to)
            | op.Once(_, to)
            | op.NextTurn(_, to)
            | op.Deal(op.Dealing(card=None), to)
        ):
            labels = (to,)
    return [index + 1, *(label.index for label in labels)]
