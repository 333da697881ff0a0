"""Files, folders and archives, read as a story with its assets."""
