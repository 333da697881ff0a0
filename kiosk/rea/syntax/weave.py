"""Finds the groups of choices in a run of nodes, and the branch that each choice owns."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from kiosk.rea.syntax.inline import SEPARATORS
from kiosk.rea.syntax.lexical import STRING
from kiosk.rea.syntax.nodes import (
    Anchor,
    BlankLine,
    Choice,
    Command,
    Gather,
    Heading,
    LineEnd,
    Node,
)
from kiosk.rea.syntax.tree import is_blank

JOINING_BLOCKS = frozenset({"if", "once", "switch"})
HOISTED = frozenset({"define", "storylet", "on", "function"})
_KEY = re.compile(rf"{STRING}|(?<![\w.])(\w+)\s*=")


@dataclass
class Branch:
    choice: Choice
    body: list[Node] = field(default_factory=list)


@dataclass
class Group:
    """Choices that are offered together. A block among them brings choices of its own."""

    members: list[Branch | Command] = field(default_factory=list)


def weave(nodes: list[Node], *, in_branch: bool = False) -> list[Node | Group]:
    """Groups the choices of one level. Branches and blocks are woven in their turn."""
    woven: list[Node | Group] = []
    group: Group | None = None
    group_level = 0
    for previous, node in pairwise([LineEnd(), *nodes]):
        if group is None and not isinstance(node, (Choice, Command, Gather)):
            woven.append(node)
            continue
        branch = _open_branch(group)
        # A blank line at the end of a group parts each branch from what follows, not only the last.
        gap = [previous] if group and isinstance(previous, BlankLine) else []
        level = _choice_level(node, branch)
        if level and isinstance(node, (Choice, Command)) and not (branch and level > group_level):
            if group is None:
                woven.append(group := Group())
            group_level = level
            group.members.append(Branch(node) if isinstance(node, Choice) else node)
        elif isinstance(node, Gather) and not (branch and node.level > group_level):
            if group is None and not (in_branch and node.level > 1):
                woven.append(node.otherwise)
            woven += gap
            group = None
        elif branch and not isinstance(node, (Anchor, Heading)):
            branch.body.append(node)
        elif group and is_silent(node):
            if isinstance(node, Command):
                woven.insert(-1, node)
        else:
            woven += [*gap, node]
            group = None
    return woven


def arms(block: Command) -> list[tuple[Command, list[Node]]]:
    """A block divided at each `{else}`, `{case}` or `{then}`, with the command that heads each."""
    found: list[tuple[Command, list[Node]]] = [(block, [])]
    for node in block.body or []:
        if isinstance(node, Command) and node.name in SEPARATORS:
            found.append((node, []))
        else:
            found[-1][1].append(node)
    return found


def is_silent(node: Node) -> bool:
    """Whether the flow passes over it as if it were not there."""
    return is_blank(node) or (isinstance(node, Command) and node.name in HOISTED)


def opens_with_choice(nodes: list[Node]) -> bool:
    first = next((node for node in nodes if not is_silent(node)), None)
    if isinstance(first, Command) and _joins(first):
        return any(opens_with_choice(body) for _, body in arms(first))
    return isinstance(first, Choice)


def _joins(block: Command) -> bool:
    """Whether its choices join those around it.

    An encrypted lock has none, and one that turns undo off must be waited in for that to hold.
    """
    if block.name != "lock":
        return block.name in JOINING_BLOCKS
    keys = set(_KEY.findall(block.rest))
    return "condition" in keys and not (keys & {"key", "type"} or _has_undo(block))


def _has_undo(block: Command) -> bool:
    inside = (node for node in block.body or () if isinstance(node, Command))
    return any(node.name == "undo" or _has_undo(node) for node in inside)


def _open_branch(group: Group | None) -> Branch | None:
    last = group.members[-1] if group else None
    return last if isinstance(last, Branch) else None


def _choice_level(node: Node, branch: Branch | None = None) -> int:
    """The level of a choice, or of those that a block leaves open. Zero for anything else."""
    if isinstance(node, Choice):
        return node.level
    if not isinstance(node, Command) or not _joins(node):
        return 0
    # A little scene of its own, indented under a choice, is that choice's and not its sibling.
    if branch and node.indent > branch.choice.indent and not opens_with_choice([node]):
        return 0
    return min(filter(None, (_level_left_open(body) for _, body in arms(node))), default=0)


def _level_left_open(nodes: list[Node]) -> int:
    open_level = 0
    for node in nodes:
        if level := _choice_level(node):
            open_level = min(open_level or level, level)
        elif isinstance(node, Anchor | Heading) or (
            isinstance(node, Gather) and node.level <= open_level
        ):
            open_level = 0
    return open_level
