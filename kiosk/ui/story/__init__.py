"""A story on the screen: its page, its panel and its bar."""
