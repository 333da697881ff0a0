"""Tools for an author at a desk: labels, packing, checks and trial visits."""
