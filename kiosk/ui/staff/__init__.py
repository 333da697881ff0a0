"""Staff mode: pages behind a PIN, worded in plain English. `kiosk.ui.phrases` translates them."""
