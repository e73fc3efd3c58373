"""The types of all that crosses a process boundary."""
