"""The commands for writing a story."""
