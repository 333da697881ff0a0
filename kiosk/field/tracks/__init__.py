"""Tracks as devices write them."""

from kiosk.field.tracks.gpx_export import to_gpx
from kiosk.field.tracks.load import read_track
from kiosk.field.tracks.track import Track, TrackError, Waypoint

__all__ = ["Track", "TrackError", "Waypoint", "read_track", "to_gpx"]
