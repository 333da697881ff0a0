"""A story on the screen: its page, its dock and its bar."""
