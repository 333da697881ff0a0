"""The touchscreen: it draws views and sends commands."""
