"""Numbers as people type them."""

import math
import re
from numbers import Real

_THOUSANDS = re.compile(r"[+-]?(?!0)\d{1,3}([, ]\d{3})+(\.\d*)?")
_SIGNS = str.maketrans("−\u066b", "-.")  # a true minus, and Arabic's decimal point


def read_number(given: object) -> float:
    """A number, or the text for one: 1,000 is a thousand and 0,5 a half. Anything else is NaN."""
    if isinstance(given, bool) or not isinstance(given, Real | str):
        return math.nan
    if isinstance(given, str):
        text = given.strip().translate(_SIGNS)
        given = re.sub("[, ]", "", text) if _THOUSANDS.fullmatch(text) else text.replace(",", ".")
    try:
        return float(given)
    except (ValueError, OverflowError):
        return math.nan
