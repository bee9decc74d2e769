"""Long work: its progress, and the processes that it runs on. Knows no science."""
