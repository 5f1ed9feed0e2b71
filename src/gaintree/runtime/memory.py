"""Arrays that a thread needs for a short while."""

import math
import mmap
import sys
from contextlib import suppress

import numpy as np
from numpy.typing import DTypeLike

_LARGE = 1 << 22


def passing_array(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """Like `np.empty`, but a large one goes back to the system when it is freed.

    Linux's allocator would keep up to 32 MB for the thread that freed it, so that stages and threads which
    take turns would add their peaks together.
    """
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if sys.platform == "linux" and size >= _LARGE:
        with suppress(OSError):
            pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
            pages.madvise(mmap.MADV_HUGEPAGE)
            return np.frombuffer(pages, dtype).reshape(shape)
    return np.empty(shape, dtype)
