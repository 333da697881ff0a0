"""All that a kiosk keeps from visit to visit: settings, stories, bindings and counts."""
