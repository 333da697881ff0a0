"""Wayside: a story kiosk for museums and walking trails."""
