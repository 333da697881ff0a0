"""Keeps one step from running for ever."""

from kiosk.rea import limits

TURNS_OF_GRACE = 100


class Budget:
    """Once it is spent, each loop, jump and call gets a few more turns and is then refused.

    So the one that ran away is cut short, and the rest of the story still plays as written.
    """

    def __init__(self) -> None:
        self.left = limits.INSTRUCTIONS_PER_STEP
        self._turns: dict[int, int] = {}

    def spend(self, instructions: int) -> None:
        self.left -= instructions

    def allows(self, cause: object) -> bool:
        if self.left > 0:
            return True
        turns = self._turns[id(cause)] = self._turns.get(id(cause), 0) + 1
        return turns <= TURNS_OF_GRACE
