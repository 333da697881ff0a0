"""A recorded walk as files for a USB stick."""

from kiosk.field.recording.file import Recording
from kiosk.field.tracks import Waypoint, to_gpx
from kiosk.package.story import Story


def file_name(recording: Recording, suffix: str) -> str:
    return f"walk-{recording.heading.began:%Y-%m-%d-%H%M}{suffix}"


def as_gpx(recording: Recording) -> bytes:
    """The raw track, with a waypoint for each note that had a fix."""
    waypoints = [
        Waypoint(note.title, *note.place, recording.time_of(note.at))
        for note in recording.notes
        if note.place
    ]
    return to_gpx(recording.track, recording.heading.title, waypoints).encode(errors="replace")


def as_report(recording: Recording, story: Story) -> bytes:
    # Few kiosks ever draw a map, so the others need not load what it takes.
    from kiosk.field.replay.run import replay
    from kiosk.field.report import to_html

    return to_html(story, replay(story, recording))
