"""Lessons: their scripts, their actions and their panel."""
