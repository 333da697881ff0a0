"""The library of stories that a kiosk offers, with their checks and their copies."""
