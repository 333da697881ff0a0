"""Tools for authors: new stories, checks, packing, labels and random visits."""
