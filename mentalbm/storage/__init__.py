"""Saved work: .mbm files. The format is described in docs/reference.md."""

from mentalbm.storage.work import SUFFIX, Work, load, save

__all__ = ["SUFFIX", "Work", "load", "save"]
