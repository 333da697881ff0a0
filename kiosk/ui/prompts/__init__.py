"""Prompts, maps and touch fallbacks, for a story that waits for an input."""
