"""Lessons as data: their scripts and goals, and what students answer. `ui.lessons` plays them."""
