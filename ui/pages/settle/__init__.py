"""The Settle page."""
