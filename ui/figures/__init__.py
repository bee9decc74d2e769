"""Figures as plain data, without Qt. The types are in `mentalbm.charts`."""
