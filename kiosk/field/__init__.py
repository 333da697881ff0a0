"""Field tests: tracks, recorded walks, replays and their reports."""
