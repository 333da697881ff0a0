"""Builds views from the state of a reading. Nothing here changes that state."""
