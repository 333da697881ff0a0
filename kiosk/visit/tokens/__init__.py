"""A visitor's ticket or wristband, which keeps their reading and takes it to another kiosk."""
