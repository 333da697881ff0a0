"""Text to trees. Any text parses: a mistake becomes a record and a fallback."""
