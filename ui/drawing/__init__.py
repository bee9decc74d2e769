"""Paints the plain data of `mentalbm.charts`, alike on the screen and in every export."""
