"""Lessons: their scripts, their actions, the guide that performs them, and their panel."""
