"""The HTTP API, the web console and the notifiers."""
