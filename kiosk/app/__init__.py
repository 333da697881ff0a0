"""The running kiosk: the one place where its parts are made and wired together."""
