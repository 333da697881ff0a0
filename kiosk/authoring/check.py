"""Finds the diagnostics that `wayside check` prints, for a story alone or on one kiosk."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from kiosk.diagnostics import Diagnostic
from kiosk.package.story import Story
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.source import Position
from kiosk.site.stories import checks

if TYPE_CHECKING:
    from kiosk.site.settings import Settings


def check_story(story: Story, settings: Settings | None = None) -> list[Diagnostic]:
    """Lists a story's diagnostics and, given `settings`, what that kiosk's devices lack."""
    diagnostics = checks.check_story(story)
    if worlds := story.package.worlds:
        from kiosk.authoring.worlds.check import check_worlds

        diagnostics = list(dict.fromkeys(diagnostics + check_worlds(worlds)))
    if settings is not None:
        diagnostics += _lacking(story, settings) + _unheard(story, settings)
    return checks.in_order(story, diagnostics)


def _lacking(story: Story, settings: Settings) -> list[Diagnostic]:
    from kiosk.health.doctor import gaps, supplied_by

    diagnostics = []
    for gap in gaps(story, supplied_by(settings)):
        at = story.program.usage.sensors[gap.kind]
        message, _, hint = gap.advice.rpartition(". ")
        place = at.file.path, at.line, at.column
        diagnostics.append(
            Diagnostic("env/requirement-unsatisfiable", "error", *place, f"{message}.", hint)
            if gap.required
            else Diagnostic("env/sensor-unavailable", "degraded", *place, f"{message}.", hint)
        )
    return diagnostics


def _unheard(story: Story, settings: Settings) -> list[Diagnostic]:
    """Reports the spoken words that the kiosk's speech model lacks."""
    from hardware.bus import Bus
    from hardware.health import DeviceError
    from hardware.microphone import MicrophoneAdapter
    from kiosk.visit.devices import Devices

    patterns = [pattern for pattern in story.program.phrases if pattern]
    microphone = Devices(settings, Bus()).microphone
    if not (patterns and isinstance(microphone, MicrophoneAdapter)):
        return []
    reporter = Reporter()
    try:
        missing = microphone.missing_words(patterns)
    except DeviceError as error:
        reporter.add("env/words-unchecked", _place_of(story, patterns[0]))
        return [replace(diagnostic, hint=str(error)) for diagnostic in reporter.diagnostics]
    diagnostics = []
    for pattern, words in zip(patterns, missing, strict=True):
        for word in words:
            reporter = Reporter()  # One keeps a single record for each place.
            reporter.add("env/unknown-word", _place_of(story, pattern), word)
            diagnostics += reporter.diagnostics
    return diagnostics


def _place_of(story: Story, pattern: str) -> Position:
    """Finds a pattern in the source, with or without the anchors that `target=` gave it."""
    for text in (f'"{pattern}"', f'"{pattern.strip("^$")}"', pattern):
        for file in story.files:
            if text in file.text:
                return Position(file, file.text.index(text))
    return story.program.usage.sensors.get("listen") or Position(story.files[0], 0)
