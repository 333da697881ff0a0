"""The widgets, style and typography that every screen is built from."""
