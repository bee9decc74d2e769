"""The timed test as one web page, for phones."""
