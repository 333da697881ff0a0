"""The field screen, where places are watched and changed on site."""
