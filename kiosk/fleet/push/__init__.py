"""Sends stories and bindings from staff to every kiosk."""
