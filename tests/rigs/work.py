"""Counts work, so that a test can hold how it grows without timing it."""

import sys


def calls_made(action):
    """How many calls an action makes, to Python's functions and to built-in ones."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += event in ("call", "c_call")

    sys.setprofile(count)
    try:
        action()
    finally:
        sys.setprofile(None)
    return calls
