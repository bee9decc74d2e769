"""The mechanisms and constants of the dual-code model. docs/model.md gives their reasons."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Design:
    """All the numbers were fitted to people. A saved network brings its own."""

    learning_boost: float  # the lexicon's learning rate, as a multiple of the setting
    resting_bias: float  # of the lexicon's units, so that one with no input stays nearly silent
    rivalry: float  # how much two names slow each other, for each unit of likeness
    by_ratio: bool  # likeness is the cosine of their amounts, and not the units in common
    slows_retrieval: bool  # and not only reading
    ten_first: float  # units past ten move at the tenth's activity to this power; 0 is no wait


FITTED = Design(6.9, -2.0, 3.8, by_ratio=True, slows_retrieval=True, ten_first=23)
