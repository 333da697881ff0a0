"""The commands for several kiosks."""
