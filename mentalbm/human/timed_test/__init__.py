"""The timed test that students take."""
