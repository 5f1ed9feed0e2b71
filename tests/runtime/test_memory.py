import numpy as np
import pytest

from gaintree.runtime.memory import passing_array


@pytest.mark.parametrize("shape", [(0, 5), (3,), (3, 400_000)])
def test_a_passing_array_is_like_any_other(shape):
    array = passing_array(shape, np.int64)
    last = array[..., -1:]
    array[:] = 7
    assert (array.shape, array.dtype, array.flags.c_contiguous) == (shape, np.int64, True)
    del array
    assert (last == 7).all()


def test_more_than_the_system_has_is_a_memory_error():
    with pytest.raises(MemoryError):
        passing_array((1 << 55,), np.int64)
