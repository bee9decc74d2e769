"""`mentalbm --self-test`: shows that a build works."""
