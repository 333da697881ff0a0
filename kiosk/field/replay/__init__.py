"""Replays a track or a recorded walk through a story, faster than real time."""
