"""One visit: its reading, the loop that runs it, and the devices that it uses."""
