import pytest

from kiosk.ui.shell.keys import LEFT, RIGHT, Keys
from kiosk.ui.swipe.stage import Drag


@pytest.mark.parametrize(
    ("trail", "lifted_at", "choice"),
    [
        pytest.param([(1.1, 1)], 2, 1, id="far enough"),
        pytest.param([(-1.1, 1)], 2, 0, id="far enough to the left"),
        pytest.param([(0.4, 0.5), (0.8, 1)], 1, None, id="short and slow"),
        pytest.param([(-0.3, 0.02), (-0.7, 0.05)], 0.06, 0, id="flung"),
        pytest.param([(0.3, 0.02), (0.7, 0.05)], 1, None, id="flung and then held"),
        pytest.param([(0.3, 0.01)], 0.01, None, id="a slip"),
        pytest.param([(2.5, 1), (1.1, 1.05)], 1.05, None, id="flung back"),
    ],
)
def test_letting_go(trail, lifted_at, choice):
    drag = Drag(0, 0)
    for lean, at in trail:
        drag.move(lean, at)
    assert drag.choice(lifted_at) == choice


def test_an_arrow_that_is_held_down_plays_no_card():
    moves = []
    keys = Keys(None, lambda _: None, moves.append, swiping=lambda: True)
    for key in (LEFT, LEFT, LEFT, RIGHT):
        keys.pressed(key)
    keys.released(RIGHT)
    keys.pressed(RIGHT)
    assert moves == ["left", "right", "right"]
