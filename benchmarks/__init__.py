"""Measurements of Leeward beside its peers. Run each as `python -m benchmarks.NAME`."""
