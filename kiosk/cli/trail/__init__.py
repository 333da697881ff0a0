"""The commands for testing a trail."""
