"""What an import has to tell the curator."""

from dataclasses import dataclass, field


class ExhibitError(Exception):
    """An exhibit cannot be made. Each of `lines` names one mistake."""

    def __init__(self, *lines: str) -> None:
        # A cell that is quoted may have several lines.
        self.lines = tuple(" ".join(line.splitlines()) for line in lines)
        super().__init__("\n".join(self.lines))


class EditsAtRiskError(ExhibitError):
    """Going on would overwrite edits. Each of `lines` names one."""


class CellError(Exception):
    """A mistake in one cell. The text is worded to follow its row and column."""


@dataclass
class ImportFindings:
    """Gathers mistakes, so that all are told at once, and notes, which stop nothing."""

    mistakes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def raise_mistakes(self) -> None:
        if self.mistakes:
            raise ExhibitError(*self.mistakes)
