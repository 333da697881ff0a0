"""Parses text to trees. Any text parses: a mistake becomes a diagnostic and a fallback."""
