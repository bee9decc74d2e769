"""The Lab: experiments on the model itself.

Each module of `experiments/` defines an `EXPERIMENT`. `registry` finds it, and the command and the
window derive everything else from that declaration. `experiments/unseen.py` is a short example.
"""
