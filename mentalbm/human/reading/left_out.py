"""Why a row does not count. Code tells reasons by their names; their values are only shown."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any


class LeftOut(StrEnum):
    NO_PROBLEM = "no problem"
    SUMMARY = "total or mean of other rows"
    REPEATED = "copy of a row already counted"
    OTHER_OPERATION = "another operation"
    OTHER_FORMAT = "another format"
    PRACTICE = "practice"
    DISCARDED = "marked as discarded"
    FALSE_EQUATION = "false equation"
    NO_TRUTH = "not known to be true or false"
    NO_TIME = "no reaction time"
    NO_CORRECTNESS = "not known to be right or wrong"
    NO_PARTICIPANT = "no participant"
    ALREADY_POOLED = "person already in the table"
    TOO_FAST = "too fast"
    TOO_SLOW = "too slow"
    WRONG = "wrong answer"
    OUTLIER = "outlier for that person"


def describe_counts(counts: Mapping[Any, int]) -> str:
    return ", ".join(f"{reason} ({count:,})" for reason, count in counts.items())
