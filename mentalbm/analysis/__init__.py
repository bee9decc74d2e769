"""Studies over many networks, and what can be concluded from them."""
