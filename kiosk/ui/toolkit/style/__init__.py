"""What everything is drawn with: colours, sizes, shapes and pictures."""
