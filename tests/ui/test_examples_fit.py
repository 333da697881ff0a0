"""The pages of the examples, on both real panels: nothing scrolls, is cut off or is covered.

With EVERY_PAGE=1 it plays for longer, and measures every combination of paragraphs that it meets.
"""

import os

import pytest

from kiosk.examples import examples
from tests.rigs.screen.window import Kiosk

STEPS = {"the-other-mitten": 400, "the-echo-who-went-first": 200, "do-not-disturb-the-whale": 60}
"""Enough for a quick look. `swipe/test_fit.py` measures the rest of the Whale's cards."""


class Walked(Kiosk):
    launcher = ("-m", "tests.rigs.screen.page_walk")
    patience = 900


@pytest.mark.parametrize(
    ("size", "millimetres"), [((720, 1280), 87), ((800, 480), 154)], ids=["tall", "wide"]
)
@pytest.mark.parametrize("story", examples(), ids=lambda path: path.name)
def test_nothing_is_hidden_or_covered(tmp_path, story, size, millimetres):
    panel = {"size": size, "settings": f"[screen]\nwidth_mm = {millimetres}"}
    steps = "3000 all" if os.environ.get("EVERY_PAGE") else STEPS.get(story.name, 120)
    with Walked(tmp_path, story, preferences={"calm": True}, **panel) as kiosk:
        found = kiosk.report(f"walk {steps}")
    assert not found["faults"], "\n".join(found["faults"])
    assert found["pages"] > 5
