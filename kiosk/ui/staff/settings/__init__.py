"""The staff pages that change the kiosk's settings."""
