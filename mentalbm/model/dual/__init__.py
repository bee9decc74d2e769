"""The dual-code model: facts are kept as amounts, but asked and answered by name."""
