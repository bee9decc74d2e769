"""The main window, and all that surrounds the pages."""
