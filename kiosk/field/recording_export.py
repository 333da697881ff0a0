"""A recorded walk as files for a USB stick."""

from kiosk.field.recording import Recording
from kiosk.field.tracks import Waypoint, to_gpx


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
