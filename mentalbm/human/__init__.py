"""People's reaction times: the built-in tables and the readers of users' files."""
