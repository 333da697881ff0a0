"""Tracks as devices write them."""

from kiosk.field.tracks.track import Track, TrackError, Waypoint

__all__ = ["Track", "TrackError", "Waypoint"]
