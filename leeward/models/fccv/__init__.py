"""The fuzzy colour coherence vector model."""
