"""Makes Linux's allocator hand freed memory back, so that the window stays small all day.

Left to itself, it raises its limits after the first large picture, and from then on keeps what
each export has freed. On other systems these do nothing.
"""

import ctypes
import sys

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h
_LARGE_BLOCK = 500_000  # bytes; above the arrays of training, which are made anew in every epoch
_MOST_SPARE = 4_000_000


def return_large_blocks_at_once() -> None:
    if _LIBC:
        _LIBC.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
        _LIBC.mallopt(_M_TRIM_THRESHOLD, _MOST_SPARE)


def return_free_pages() -> None:
    """The gaps between small blocks. It takes about 10 ms."""
    if _LIBC:
        _LIBC.malloc_trim(0)
