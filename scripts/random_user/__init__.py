"""A seeded user who clicks, drags and types at random: `python -m scripts.random_user --help`."""
