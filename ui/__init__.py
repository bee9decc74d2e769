"""The window. It shows and commands; the science is in mentalbm."""
