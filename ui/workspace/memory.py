"""Hands freed memory back, so that the window stays small all day.

Left to itself, Linux's allocator raises its limits after the first large picture, and from then
on keeps what each export has freed.
"""

import ctypes
import gc
import sys

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h
_LARGE_BLOCK = 500_000  # bytes; above the arrays of training, which are made anew in every epoch
_MOST_SPARE = 4_000_000


def return_large_blocks_at_once() -> None:
    if _LIBC:
        _LIBC.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
        _LIBC.mallopt(_M_TRIM_THRESHOLD, _MOST_SPARE)


def collect_garbage(at_rest: bool) -> None:
    """In place of Python's own collections, which must not run while a worker thread does."""
    (young, middle, old), (most_young, most_middle, _) = gc.get_count(), gc.get_threshold()
    if at_rest and old > 1:  # Python would wait longer, and by then closed figures have piled up
        gc.collect()
        if _LIBC:
            _LIBC.malloc_trim(0)  # the gaps between small blocks; it takes about 10 ms
    elif young > most_young:
        gc.collect(1 if middle > most_middle else 0)
