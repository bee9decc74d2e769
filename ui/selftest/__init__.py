"""`mentalbm --self-test`: the CHECKS of each module here, as `runner.py` lists them."""
