"""Reading users' files of reaction times."""
