"""The probe, with a tape measure: `measure` lists every target, and the words that are cut off.

The widgets are measured whole, whether or not they have scrolled out of sight.
"""

import json
from itertools import combinations, pairwise

from tests.rigs.screen import probe

SLACK = 2
"""Pixels of rounding."""


class Inspector(probe.Probe):
    def _ticked(self, elapsed):
        """With reduced motion a new screen is still at once, but takes no tap for a moment."""
        super()._ticked(elapsed)
        if self._still > probe.STILL_FRAMES:
            return
        widgets = (widget for root in self._roots() for widget in root.walk())
        if any(getattr(widget, "entering", False) for widget in widgets):
            self._still = 0

    def _obey(self, words, elapsed):
        if words != ["measure"]:
            return super()._obey(words, elapsed)
        found = {"targets": [], "faults": []}
        for root in self._roots():
            for kind, finding in measure(root, self._window.size):
                found[kind].append(finding)
        return print(json.dumps(found), flush=True)


def measure(root, window):
    from kiosk.ui.toolkit.widgets.text import Text

    placed = list(_walk((root,), root.x, root.y))
    boxes = {path[-1]: box for path, box in placed}
    texts = []
    for path, box in placed:
        widget, name = path[-1], "/".join(type(one).__name__ for one in path if _is_named(one))
        name += f" {probe._text_of(widget)[:40]!r}"
        if not isinstance(widget, Text):
            for spot in widget.focus_targets():
                yield "targets", (name, min(spot.rects[0][2:]))
        elif widget.text.strip() and not any(type(one).__name__ == "Card" for one in path):
            texts.append((name, _scroller(path), _layer(path), box))
            # It may give only its first words, since a tap shows the rest.
            if widget.shortened and "ReopenButton" not in name.split("/"):
                yield "faults", f"shortened: {name}"
            if _is_cut(path, boxes, window):
                yield "faults", f"cut off: {name}"
    for (one, *where, box), (other, *there, its) in combinations(texts, 2):
        shared = probe._overlap(box, its)
        if where == there and shared and min(shared[2:]) > 2 * SLACK:
            yield "faults", f"overlap: {one} and {other}"


def _walk(path, x, y):
    from kiosk.ui.toolkit.widgets.box import Cropped

    widget = path[-1]
    if widget.opacity == 0:
        return
    yield path, (x, y, *widget.size)
    shown = [child for child in widget.children if not isinstance(child, Cropped)]
    for child in dict.fromkeys([*widget.members(), *shown]):
        left, bottom = child.pos
        if type(widget).__name__ == "Scroller" and child in widget._parts:
            left, bottom = left + widget._content.x, bottom + widget._content.y
        if child is not getattr(widget, "_content", None) or type(widget).__name__ != "Scroller":
            yield from _walk((*path, child), x + left, y + bottom)


def _is_cut(path, boxes, window):
    """Whether words leave their button, their panel or the window, where no scrolling helps."""
    x, y, width, height = boxes[path[-1]]
    frames = [(one, boxes[one]) for one in reversed(path[:-1]) if _is_frame(one)]
    scrolls = False
    for frame, (left, bottom, across, up) in [*frames, (None, (0, 0, *window))]:
        scrolls = scrolls or bool(getattr(frame, "reach", 0))
        if x < left - SLACK or x + width > left + across + SLACK:
            return True
        if not scrolls and (y < bottom - SLACK or y + height > bottom + up + SLACK):
            return True
    return False


def _is_frame(widget):
    frames = {
        "PushButton",
        "Option",
        "Panel",
        "Scroller",
        "TitleStrip",
        "PageLayout",
        "TextField",
        "Notice",
    }
    return type(widget).__name__ in frames


def _is_named(widget):
    return type(widget).__name__ not in ("Box", "RootWidget", "VisitScreen")


def _scroller(path):
    """Words scroll out of sight behind the solid strip that More is on."""
    for outer, inner in reversed(list(pairwise(path))):
        if getattr(outer, "reach", 0):
            return outer, inner in outer._parts
    return None


def _layer(path):
    from kiosk.ui.toolkit.widgets.sheets import Sheet

    floating = ("Notice", "Badge")
    return [one for one in path if isinstance(one, Sheet) or type(one).__name__ in floating]


if __name__ == "__main__":
    probe.Probe = Inspector
    probe.main()
