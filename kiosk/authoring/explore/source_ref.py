"""How a finding points into the story."""

from dataclasses import dataclass

from kiosk.rea.source import Position


@dataclass(frozen=True)
class SourceRef:
    """Something in the story's source."""

    name: str
    file: str
    line: int

    @classmethod
    def at(cls, position: Position, name: str = "") -> "SourceRef":
        """With no name, it is known by its line."""
        file, line = position.file, position.line
        text = file.text[file.line_starts[line - 1] : file.line_starts[line]]
        return cls(name or text.strip(), file.path, line)
