"""Telling other systems: MQTT with Home Assistant discovery, and webhooks."""
