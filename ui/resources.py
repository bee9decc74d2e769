"""Finds the window's files: help, lessons and the icon."""

from pathlib import Path

# Beside this package in a checkout, in a wheel and in a frozen build alike.
RESOURCES = Path(__file__).resolve().parent.parent / "resources"
