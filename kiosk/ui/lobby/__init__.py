"""What is on the screen between visits."""
