"""Reading together: forming a group, and what a reader sees of the others."""
