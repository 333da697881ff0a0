"""Staff mode: pages behind a PIN, in plain English whatever the visitor's language."""
