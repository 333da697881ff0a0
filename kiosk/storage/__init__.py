"""The kiosk's SQLite database, its files and USB sticks. Calls here block."""
