"""Lessons: Markdown files whose steps work the app through a fixed list of actions."""
