"""The networks: codes, facts, settings, learning and recall."""
