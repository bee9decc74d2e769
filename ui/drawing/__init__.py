"""Draws the plain data of `figures.spec` on a pyqtgraph scene."""
