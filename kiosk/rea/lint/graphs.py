"""Walks over a graph, without recursion: a story can be longer than Python's stack."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reach(starts: Iterable[Node], onward: Callable[[Node], Iterable[Node]]) -> set[Node]:
    found = set(starts)
    pending = list(found)
    while pending:
        fresh = [node for node in onward(pending.pop()) if node not in found]
        found.update(fresh)
        pending += fresh
    return found


def leading_to(ends: Iterable[Node], *graphs: Mapping[Node, Iterable[Node]]) -> set[Node]:
    sources: dict[Node, list[Node]] = defaultdict(list)
    for graph in graphs:
        for source, targets in graph.items():
            for target in targets:
                sources[target].append(source)
    return reach(ends, sources.__getitem__)


def rings(graph: Mapping[Node, Iterable[Node]]) -> list[list[Node]]:
    """The nodes in groups that all lead to each other, by Tarjan's method.

    A group comes before every group that leads to it. A node on no cycle is a group of one.
    """
    groups: list[list[Node]] = []
    lowest: dict[Node, int] = {}
    unplaced: list[Node] = []
    for root in graph:
        if root in lowest:
            continue
        lowest[root], trail = 0, [(root, 0, iter(graph[root]))]
        unplaced.append(root)
        while trail:
            node, depth, targets = trail[-1]
            for target in targets:
                if target not in lowest:
                    lowest[target] = len(unplaced)
                    trail.append((target, len(unplaced), iter(graph[target])))
                    unplaced.append(target)
                    break
                lowest[node] = min(lowest[node], lowest[target])
            else:
                trail.pop()
                if lowest[node] < depth:
                    lowest[trail[-1][0]] = min(lowest[trail[-1][0]], lowest[node])
                else:
                    groups.append(unplaced[depth:])
                    lowest.update(dict.fromkeys(groups[-1], len(graph)))
                    del unplaced[depth:]
    return groups
