"""Carries out the JSON protocol's commands on a reading, for `wayside play`."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from kiosk.cli.output import SAVE, printable
from kiosk.engine import Reading
from kiosk.engine.commands import Command, LeaveGroup
from kiosk.engine.protocol import ProtocolError, Save, read_command, write_view
from kiosk.engine.view import View
from kiosk.storage.files import write_atomically

_LONGEST_LINE = 2**20


class Player:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._diagnostics_told = 0

    def open(self) -> View:
        """Gives the first view. A save that was made in a group reads on alone."""
        view = self.reading.view
        if not view.group:
            return view
        alone = self.reading.apply(LeaveGroup())
        return replace(alone, blocks=view.blocks + alone.blocks)

    def apply(self, command: Command) -> View:
        return self.reading.apply(command)

    def serve_json(self) -> None:
        self._print(self.open())
        for line in _lines(sys.stdin.buffer):
            self._print(self._answer(line))

    def send(self, data: object) -> View:
        try:
            command = read_command(data)
        except ProtocolError as error:
            return self._refuse(str(error))
        return self._save(command) if isinstance(command, Save) else self.apply(command)

    def tell_author(self) -> None:
        """Prints new diagnostics to standard error, away from what the reader is shown."""
        for r in self.reading.diagnostics[self._diagnostics_told :]:
            line = f"{r.file}:{r.line}:{r.column} {r.severity} {r.code} {r.message}"
            print(printable(line), file=sys.stderr)
        self._diagnostics_told = len(self.reading.diagnostics)

    def _answer(self, line: bytes | None) -> View:
        if line is None:
            return self._refuse("the line is longer than 1 MB, and the limit of a value is 8 KB")
        try:
            data = json.loads(line)
        except (ValueError, RecursionError):
            return self._refuse("the line is not JSON")
        return self.send(data)

    def _print(self, view: View) -> None:
        self.tell_author()
        sys.stdout.write(json.dumps(write_view(view)) + "\n")
        sys.stdout.flush()

    def _refuse(self, reason: str) -> View:
        return replace(self.apply(Command()), result="refused", reason=reason)

    def _save(self, command: Save) -> View:
        view = self.apply(Command(at=command.at))
        if view.result == "ok":
            try:
                _write_save(Path(command.path), json.dumps(self.reading.save()))
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", None) or error
                return replace(
                    view, result="refused", reason=f"the save cannot be written: {cause}"
                )
        return view


def _lines(source: BinaryIO) -> Iterator[bytes | None]:
    """Yields each line, or None for one that is too long, which is never held whole."""
    while line := source.readline(_LONGEST_LINE):
        is_whole = True
        while len(line) == _LONGEST_LINE and not line.endswith(b"\n"):
            line, is_whole = source.readline(_LONGEST_LINE), False
        yield line if is_whole else None


def _write_save(path: Path, text: str) -> None:
    if not SAVE.may_replace(path):
        raise ValueError(f"{path} is not a save, so it is not overwritten")
    write_atomically(path, text.encode())
