"""The commands that look after one kiosk."""
