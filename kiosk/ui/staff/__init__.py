"""Staff mode: pages behind a PIN, worded in plain English. `kiosk.ui.messages` translates them."""
