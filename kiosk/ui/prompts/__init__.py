"""Prompts, maps and ways by touch, for a story that waits for the world outside."""
