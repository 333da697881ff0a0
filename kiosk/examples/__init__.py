"""The stories that ship with Wayside."""

from pathlib import Path


def examples() -> list[Path]:
    """The folder of each bundled story, by name."""
    return sorted(manifest.parent for manifest in Path(__file__).parent.glob("*/manifest.json"))
