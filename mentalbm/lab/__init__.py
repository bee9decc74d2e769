"""The Lab: experiments on the model itself.

A module here that defines `EXPERIMENT` is one; `registry` finds it, and the command and the
window derive everything else from that declaration. See `unseen.py` for a short example.
"""
