"""When a finger has played a card."""

from collections import deque

FLING_SECONDS = 0.12
FLING_SPEED = 7.0
"""Times the distance that is far enough, each second."""
LEAST_FLING = 0.45
"""Of that distance. Anything shorter is a slip, however fast."""


class Drag:
    """Leans are as the card's: -1 is just far enough to the left, and 1 to the right."""

    def __init__(self, lean: float, at: float) -> None:
        self._trail = deque([(lean, at)], maxlen=64)

    def move(self, lean: float, at: float) -> None:
        self._trail.append((lean, at))

    def choice(self, at: float) -> int | None:
        """What letting go now chooses. A card that is flung back to the middle is not played."""
        lean = self._trail[-1][0]
        was, then = next((p for p in self._trail if at - p[1] <= FLING_SECONDS), (lean, at))
        outwards = (lean - was) / max(at - then, FLING_SECONDS / 4) * (1 if lean > 0 else -1)
        is_far = abs(lean) >= 1 and outwards > -FLING_SPEED
        is_flung = abs(lean) >= LEAST_FLING and outwards >= FLING_SPEED
        return int(lean > 0) if is_far or is_flung else None
