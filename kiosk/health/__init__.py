"""Reports whether each part of a kiosk works, to staff and to systemd."""
