"""Tracks as devices write them."""

from kiosk.field.tracks.reading import read_track
from kiosk.field.tracks.track import Track, TrackError, Waypoint
from kiosk.field.tracks.writing import to_gpx

__all__ = ["Track", "TrackError", "Waypoint", "read_track", "to_gpx"]
