"""Bounds that keep any story, however written, from hanging or exhausting a kiosk."""

NESTING = 100
"""Blocks and choices inside each other, brackets in an expression, calls inside calls."""

INSTRUCTIONS_PER_STEP = 1_000_000
FRAMES = 1_000
"""Tunnels, cards and handlers that are open or queued at once."""

INPUT_BYTES = 8 * 1024
STRING_LENGTH = 100_000
ARRAY_ITEMS = 100_000
PAGE_LENGTH = 60_000
"""Characters that the screen shows of one page."""
