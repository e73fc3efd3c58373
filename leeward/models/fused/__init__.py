"""The default model: regions confirm, pixels outline."""
