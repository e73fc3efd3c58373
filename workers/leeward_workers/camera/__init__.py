"""All that happens to one camera, from its address to its outlet."""
