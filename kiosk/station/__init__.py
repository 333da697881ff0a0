"""One device: the visit in progress, its store, and the link to the bus."""
