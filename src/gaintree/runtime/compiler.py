"""Numba's side of `kernel`: imported only when a kernel must be compiled."""

# Numba's annotations do not describe its extension interface.
# mypy: disable-error-code="override, call-arg, misc, assignment, var-annotated"

import sys
from collections.abc import Callable
from inspect import get_annotations
from typing import Any, get_args

from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
)

from gaintree.runtime.kernel import (
    HELPERS,
    OPTIONAL_HELPERS,
    Kernel,
    State,
    add_floats,
    count_bits,
    lowest_bit,
    prefetch,
    read_word,
)

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}
_registered: set[Callable[..., Any]] = set()


def _pointer_to(dtype: str, is_list: str = "") -> Any:
    pointer = types.CPointer(getattr(types, dtype))
    return types.CPointer(pointer) if is_list else pointer


class StatePointer(types.Type):
    """The address of a packed `State`, whose fields are all eight bytes wide."""

    def __init__(self, state: type[State]) -> None:
        self.fields: dict[str, Any] = dict.fromkeys(state.ints, types.int64)
        self.fields |= dict.fromkeys(state.floats, types.float64)
        self.fields |= {name: _pointer_to(*items) for name, items in state.pointers.items()}
        super().__init__(state.__name__)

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


@intrinsic(prefer_literal=True)
def _add_floats(typing_context: Any, target: Any, at: Any, source: Any, start: Any, count: Any) -> Any:
    """Numba joins the steps of a loop into vectors, but never neighbouring statements."""
    vector = ir.VectorType(ir.DoubleType(), count.literal_value).as_pointer()

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        sums, terms = (builder.bitcast(builder.gep(arguments[n], [arguments[n + 1]]), vector) for n in (0, 2))
        builder.store(builder.fadd(builder.load(sums, align=8), builder.load(terms, align=8)), sums, align=8)

    return types.void(target, types.int64, source, types.int64, count), generate


@intrinsic
def _count_bits(typing_context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(*arguments)


@intrinsic
def _read_word(typing_context: Any, pointer: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(builder.gep(arguments[0], [arguments[1]]), ir.IntType(64).as_pointer())
        word = builder.load(address, align=1)
        return word if sys.byteorder == "little" else builder.bswap(word)

    return types.int64(pointer, types.int64), generate


overload(read_word, strict=False)(lambda text, at: lambda text, at: _read_word(text, at))
overload(count_bits, strict=False)(lambda word: lambda word: _count_bits(word))
overload(add_floats, strict=False, prefer_literal=True)(
    lambda target, at, source, start, count: (
        lambda target, at, source, start, count: _add_floats(target, at, source, start, count)
    )
)
overload(prefetch, strict=False)(lambda array, at: lambda array, at: _prefetch(array, at))
overload(lowest_bit, strict=False)(lambda word: lambda word: trailing_zeros(word))


def _register(helper: Callable[..., Any]) -> None:
    """Let compiled code call a helper, with the types of its annotations.

    It is compiled into its caller's module. Numba would give it a module of its own, and then optimise it
    again for every caller above it, which doubles the wait.
    """
    *parameters, result = (
        _pointer_to(*get_args(kind)[1:]) if get_args(kind) else _SCALARS.get(kind)
        for kind in get_annotations(helper).values()
    )

    @infer_global(helper)
    class Call(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            return result(*(declared or given for declared, given in zip(parameters, arguments, strict=True)))

    @lower_builtin(helper, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        library = context.active_code_library
        if helper in OPTIONAL_HELPERS and not library.is_whole:
            return context.get_constant_null(signature.return_type)
        compiled = vars(library).setdefault("helpers", {})
        if helper not in compiled:
            compiled[helper] = _compile(context, helper, signature, library)
        return context.call_internal(builder, compiled[helper], signature, arguments)

    _registered.add(helper)


def _compile(context: Any, function: Callable[..., Any], signature: Any, library: Any) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model = "numpy"
    arguments = function, signature.args, signature.return_type, flags, {}, library
    return compiler.compile_extra(context.typing_context, context, *arguments).fndesc


def compile_kernel(kernel: Kernel) -> tuple[str, bytes]:
    """The symbol of a kernel, and an object file that defines it."""
    for helper in HELPERS - _registered:
        _register(helper)
    context = cpu_target.target_context
    with global_compiler_lock:
        library = context.codegen().create_library(kernel.function.__name__)
        library.enable_object_caching()
        library.is_whole = kernel.is_whole
        symbol = _compile(
            context, kernel.function, types.int64(StatePointer(kernel.state)), library
        ).mangled_name
        library.get_pointer_to_function(symbol)
        _, _, (object_code, _) = library.serialize_using_object_code()
    return symbol, object_code
