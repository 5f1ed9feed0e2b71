"""Numba's side of `compiling`: imported only when a kernel is to run compiled."""

import ctypes
import hashlib
import marshal
import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, event
from numba.core.typing.templates import AttributeTemplate
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_jitable,
    register_model,
)

from gaintree import progress
from gaintree.compiling import HELPERS, State, lowest_bit, prefetch

_OPTIONS = {"error_model": "numpy"}
_registered: set[Callable[..., Any]] = set()


class StatePointer(types.Type):
    """The address of a packed `State`, whose fields are all eight bytes wide."""

    def __init__(self, state: type[State]) -> None:
        self.fields: dict[str, Any] = dict.fromkeys(state.ints, types.int64)
        self.fields |= dict.fromkeys(state.floats, types.float64)
        for name, (dtype, *is_list) in state.pointers.items():
            pointer = types.CPointer(getattr(types, dtype))
            self.fields[name] = types.CPointer(pointer) if is_list else pointer
        super().__init__(state.__name__ + hashlib.sha256(str(self.fields).encode()).hexdigest()[:12])

    def locate(self, context: Any, builder: Any, address: Any, field: str) -> Any:
        place = builder.gep(address, [cgutils.intp_t(8 * list(self.fields).index(field))])
        return builder.bitcast(place, context.get_value_type(self.fields[field]).as_pointer())


register_model(StatePointer)(models.OpaqueModel)


@infer_getattr
class _Fields(AttributeTemplate):
    key = StatePointer

    def generic_resolve(self, state: StatePointer, field: str) -> Any:
        return state.fields.get(field)


@lower_getattr_generic(StatePointer)
def _read_field(context: Any, builder: Any, state: StatePointer, address: Any, field: str) -> Any:
    value = builder.load(state.locate(context, builder, address, field))
    if isinstance(state.fields[field], types.CPointer):
        # A kernel never points a field at another array, so these loads may leave its loops.
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@lower_setattr_generic(StatePointer)
def _write_field(context: Any, builder: Any, signature: Any, arguments: Any, field: str) -> None:
    state, given = signature.args
    value = context.cast(builder, arguments[1], given, state.fields[field])
    builder.store(value, state.locate(context, builder, arguments[0], field))


@intrinsic
def _prefetch(typing_context: Any, pointer: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(builder.gep(arguments[0], [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        read, into_every_cache, data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, read, into_every_cache, data])

    return types.void(pointer, types.int64), generate


overload(prefetch, strict=False)(lambda array, at: lambda array, at: _prefetch(array, at))
overload(lowest_bit, strict=False)(lambda word: lambda word: trailing_zeros(word))


class _NotCached(BaseException):
    """Raised through Numba, to stop it before it compiles."""


class _Announcer(event.Listener):
    """Numba runs a pass only if the cache did not have the kernel."""

    def __init__(self, purpose: str, only_cached: bool) -> None:
        self.message: str | None = f"Compiling the code that {purpose} (once on this machine)"
        self.only_cached, self.thread = only_cached, threading.get_ident()

    def on_start(self, event: Any) -> None:
        if self.message and threading.get_ident() == self.thread:
            if self.only_cached:
                raise _NotCached
            progress.report(self.message)
            self.message = None

    def on_end(self, event: Any) -> None:
        """Only the start is news."""


def compile_kernel(
    function: Callable[[Any], int], state: type[State], purpose: str, only_cached: bool
) -> Callable[[Any], int] | None:
    """Machine code for a kernel, from Numba's cache if it is there. It takes the packed state."""
    for helper in set(HELPERS) - _registered:
        register_jitable(**_OPTIONS)(helper)
        _registered.add(helper)
    pointer = StatePointer(state)
    entry = FunctionType(function.__code__, function.__globals__, function.__name__)
    # Numba's cache misses edits to callees in other files, so the name carries a digest of them all.
    # With one signature to a name, processes that fill a cold cache together write the same file.
    entry.__qualname__ = f"{function.__name__}_{_digest(function, pointer)}"
    with event.install_listener("numba:run_pass", _Announcer(purpose, only_cached)):
        try:
            compiled = numba.cfunc(types.int64(pointer), cache=True, **_OPTIONS)(entry)
        except _NotCached:
            return None
        except (RuntimeError, OSError):  # There is nowhere to keep a cache.
            if only_cached:
                return None
            compiled = numba.cfunc(types.int64(pointer), **_OPTIONS)(entry)
    call = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(compiled.address)
    call.keeps_alive = compiled  # type: ignore[attr-defined]
    return call


def _digest(function: Callable[..., Any], pointer: StatePointer) -> str:
    """A fingerprint of the state, and of every function and constant that the kernel reaches."""
    digest = hashlib.sha256(pointer.name.encode())
    reached = [function]
    for caller in reached:
        code = caller.__code__
        named = [caller.__globals__.get(name) for name in code.co_names]
        constants = [value for value in named if isinstance(value, int | float)]
        digest.update(marshal.dumps((code.co_code, code.co_names, code.co_consts, constants), 0))
        reached += dict.fromkeys(v for v in named if callable(v) and v in _registered and v not in reached)
    return digest.hexdigest()[:16]
