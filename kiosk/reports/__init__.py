"""Pages and tables that leave the kiosk as one file each."""
