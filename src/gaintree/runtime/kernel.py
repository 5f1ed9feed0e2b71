"""One source, run two ways: as Python on small jobs, and compiled by Numba on the rest.

A kernel takes one `State`, whose annotated fields are numbers and flat arrays. Compiled, the state is a
C struct of raw pointers: a call costs nothing to unpack, releases the GIL and counts no references, and it
compiles several times faster than code on arrays. Nothing checks its indices. Uncompiled, the arrays are
memoryviews, which do check. Kernels allocate nothing: they return to Python when they need room.
"""

import ctypes
import os
import struct
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from inspect import get_annotations
from operator import attrgetter
from types import SimpleNamespace
from typing import Annotated, Any, ClassVar, TypeVar, get_args

import numpy as np

from gaintree import progress
from gaintree.errors import GaintreeError
from gaintree.text.catalogue import Message

Floats = Annotated[Any, "float64"]
Ints = Annotated[Any, "int64"]
Int32s = Annotated[Any, "int32"]
Shorts = Annotated[Any, "uint16"]
Bytes = Annotated[Any, "uint8"]

Function = TypeVar("Function", bound=Callable[..., Any])
HELPERS: set[Callable[..., Any]] = set()
OPTIONAL_HELPERS: set[Callable[..., Any]] = set()

_WORK_WORTH_LOADING = 1000
_WORK_WORTH_COMPILING = 80_000
"""Cells that a process handles in Python, over all its calls, before cached or new machine code pays."""
_compiling = threading.Lock()


def _renew_lock() -> None:
    """The thread that held it at a fork does not exist in the child, and would never release it."""
    global _compiling
    _compiling = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)


def helper(function: Function) -> Function:
    """Let kernels call this function. It stays ordinary Python."""
    HELPERS.add(function)
    return function


def optional_helper(function: Function) -> Function:
    """A helper that is compiled only into a kernel that `is_whole`. Any other must never reach its calls."""
    OPTIONAL_HELPERS.add(function)
    return helper(function)


def lowest_bit(word: int) -> int:
    """The position of the lowest set bit. Compiled, it is one instruction."""
    return (word & -word).bit_length() - 1


def count_bits(word: int) -> int:
    """Likewise."""
    return word.bit_count()


def read_word(text: Any, at: int) -> int:
    """The eight bytes from here as one number, the first lowest. Compiled, it is one load."""
    return struct.unpack_from("<q", text, at)[0]


def add_floats(target: Any, at: int, source: Any, start: int, count: int) -> None:
    """Add a run of one array to a run of another. `count` must be a constant: it sets a vector's length."""
    for lane in range(count):
        target[at + lane] += source[start + lane]


def prefetch(array: Any, at: int) -> None:
    """Compiled, this starts loading an item that will soon be read."""


def _address_of(array: np.ndarray) -> int:
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # type: ignore[arg-type]
    except (TypeError, ValueError):  # Slower, but it serves for read-only and empty arrays.
        return array.ctypes.data


class ArrayList:
    """Arrays, perhaps strided, that a kernel reads as `field[which][row * strides[which]]`."""

    def __init__(self, arrays: Sequence[np.ndarray]) -> None:
        self.arrays = [a if a.flags.aligned and a.strides[0] > 0 else a.copy() for a in arrays]
        self.strides = np.array([a.strides[0] // a.itemsize for a in self.arrays], np.int64)
        self.addresses = np.array([a.ctypes.data for a in self.arrays], np.uint64)

    @cached_property
    def views(self) -> list[memoryview]:
        return [
            np.lib.stride_tricks.as_strided(a, (max(0, (len(a) - 1) * stride + 1),), (a.itemsize,)).data
            for a, stride in zip(self.arrays, self.strides.tolist(), strict=True)
        ]


def _reader(names: list[str]) -> Callable[[Any], tuple[Any, ...]]:
    """Reads these fields as a tuple, which `attrgetter` does only for two or more."""
    return attrgetter(*names) if len(names) > 1 else lambda state: tuple(getattr(state, n) for n in names)


class State:
    """What a kernel reads and writes. A field is an int, a float, an array or an `ArrayList`.

    A large state inherits its fields from several small ones, each a group with one purpose.
    """

    ints: ClassVar[list[str]]
    floats: ClassVar[list[str]]
    pointers: ClassVar[dict[str, tuple[str, ...]]]
    _fields: ClassVar[frozenset[str]]
    _dtypes: ClassVar[list[np.dtype]]
    _format: ClassVar[struct.Struct]
    _read_scalars: ClassVar[Callable[[Any], tuple[Any, ...]]]
    _read_pointers: ClassVar[Callable[[Any], tuple[Any, ...]]]
    _packed: list[Any]
    _addresses: list[int]

    def __init_subclass__(cls) -> None:
        fields: dict[str, Any] = {}
        for base in reversed(cls.__mro__[:-1]):
            fields |= {} if base is State else get_annotations(base)
        cls.ints = [name for name, kind in fields.items() if kind in (int, bool)]
        cls.floats = [name for name, kind in fields.items() if kind is float]
        cls.pointers = {name: get_args(kind)[1:] for name, kind in fields.items() if get_args(kind)}
        for name in fields:
            setattr(cls, name, None if name in cls.pointers else 0.0 if name in cls.floats else 0)
        cls._fields = frozenset(fields)
        cls._dtypes = [np.dtype(dtype) for dtype, *_ in cls.pointers.values()]
        cls._format = struct.Struct(f"{len(cls.ints)}q{len(cls.floats)}d{len(cls.pointers)}P")
        cls._read_scalars = _reader(cls.ints + cls.floats)
        cls._read_pointers = _reader(list(cls.pointers))

    def __init__(self, **fields: Any) -> None:
        self._check_names(fields)
        self.__dict__.update(fields)
        self.forget_addresses()

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._fields:
            self._check_names([name])
        self.__dict__[name] = value

    def _check_names(self, names: Iterable[str]) -> None:
        """No kernel would read a misspelt field, and the real one would silently stay zero."""
        if not self._fields.issuperset(names):
            raise AttributeError(f"{type(self).__name__} has no field {min(set(names) - self._fields)}")

    def forget_addresses(self) -> None:
        """Addresses are kept from call to call, and with them the arrays."""
        self.__dict__.update(_packed=[None] * len(self.pointers), _addresses=[0] * len(self.pointers))

    def fork(self: "AnyState", **fields: Any) -> "AnyState":
        """A state with the same numbers that shares the same arrays, but for the fields given."""
        self._check_names(fields)
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, **fields)
        twin.__dict__.update(_packed=self._packed.copy(), _addresses=self._addresses.copy())
        return twin

    def _call_compiled(self, function: Callable[[Any], int]) -> int:
        kind = type(self)
        for at, array in enumerate(kind._read_pointers(self)):
            if array is not self._packed[at]:
                self._packed[at], self._addresses[at] = array, self._address(at, array)
        packed = ctypes.create_string_buffer(kind._format.size)
        kind._format.pack_into(packed, 0, *kind._read_scalars(self), *self._addresses)
        result = function(packed)
        self.__dict__.update(zip(kind.ints + kind.floats, kind._format.unpack(packed), strict=False))
        return result

    def _address(self, at: int, array: Any) -> int:
        if array is None:
            return 0
        if isinstance(array, ArrayList):
            return _address_of(array.addresses)
        if array.dtype != self._dtypes[at] or not array.flags.c_contiguous:
            raise TypeError(f"{list(self.pointers)[at]} must be a contiguous array of {self._dtypes[at]}")
        return _address_of(array)

    def _call_python(self, function: Callable[[Any], int]) -> int:
        scalars = self.ints + self.floats
        fields = dict(zip(scalars, type(self)._read_scalars(self), strict=True))
        for name in self.pointers:
            array = getattr(self, name)
            if isinstance(array, ArrayList):
                fields[name] = array.views
            else:
                fields[name] = None if array is None else array.reshape(-1).data
        plain = SimpleNamespace(**fields)
        result = function(plain)
        self.__dict__.update({name: getattr(plain, name) for name in scalars})
        return result


AnyState = TypeVar("AnyState", bound=State)


def is_worth_compiling(work: int) -> bool:
    """Whether this many cells repay the wait for the compiler."""
    policy = os.environ.get("GAINTREE_COMPILE")
    return policy == "always" or (policy != "never" and work > _WORK_WORTH_COMPILING)


class Kernel:
    """A function of one state that returns an int, and may be compiled."""

    _has_warned: ClassVar[bool] = False

    def __init__(
        self, function: Callable[[Any], int], state: type[State], purpose: str, is_whole: bool = False
    ) -> None:
        self.function, self.state, self.purpose, self.is_whole = function, state, purpose, is_whole
        self._compiled: Callable[[Any], int] | None = None
        self._work_in_python = 0
        self._may_be_cached = self._may_compile = True

    def pays_to_compile(self, work: int) -> bool:
        """Whether a job of this many cells should run compiled."""
        policy = os.environ.get("GAINTREE_COMPILE")
        if policy in ("always", "never"):
            return policy == "always"
        self._work_in_python += work
        if self._work_in_python > _WORK_WORTH_COMPILING:
            return True
        if self._work_in_python > _WORK_WORTH_LOADING:
            return self.load_cached()
        return self._compiled is not None

    def __call__(self, state: State, compiled: bool) -> int:
        function = (self._compiled or self._load()) if compiled else None
        return state._call_compiled(function) if function else state._call_python(self.function)

    def load_cached(self) -> bool:
        """Whether there is machine code to be had without compiling. It looks only once."""
        if self._may_be_cached:
            self._may_be_cached = False
            # A job this small loses little in Python, so a failure is not worth a word.
            with _compiling, suppress(Exception):
                from gaintree.runtime.machine_code import load_cached

                self._compiled = self._compiled or load_cached(self)
        return self._compiled is not None

    def _load(self) -> Callable[[Any], int] | None:
        with _compiling:
            if self._compiled or not self._may_compile:
                return self._compiled
            if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
                self._stay_in_python(Message("runtime.switched off"))
                return None
            try:
                from gaintree.runtime.machine_code import load

                self._compiled = load(self)
            except Exception as error:  # We use Numba's internals, which may fail in any way.
                cause = f"{type(error).__name__}: {error}".splitlines()[0]
                self._stay_in_python(Message("runtime.cannot compile", cause=cause))
        return self._compiled

    def _stay_in_python(self, why: Message) -> None:
        if os.environ.get("GAINTREE_COMPILE") == "always":
            raise GaintreeError(why)
        self._may_compile = False
        if not Kernel._has_warned:
            Kernel._has_warned = True
            progress.warn(Message("runtime.slow", why=why))


def kernel(purpose: str, *, is_whole: bool = False) -> Callable[[Callable[[Any], int]], Kernel]:
    """Declare a kernel. `purpose` names its entry in `text/*/runtime.py`, shown while it first compiles."""
    return lambda function: Kernel(function, get_annotations(function)["s"], purpose, is_whole)
