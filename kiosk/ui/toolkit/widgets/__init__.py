"""The parts that every screen is made of. None knows of a story's state."""
