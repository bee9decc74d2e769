"""Figures as plain data, without Qt. `spec` has the types; the other modules build figures."""
