"""Background models: frames in, masks out, with no I/O."""
