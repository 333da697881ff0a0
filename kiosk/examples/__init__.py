"""The stories and worlds that ship with Wayside."""

from pathlib import Path

_SHELF = ("the-other-mitten", "the-echo-who-went-first", "do-not-disturb-the-whale", "three-doors")


def examples() -> list[Path]:
    """The folder of each bundled story, with the museum's first."""
    return [Path(__file__).parent / name for name in _SHELF]
