"""What every public call does around its work: it checks its options' names, and settles its language."""

import inspect
import os
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from gaintree.errors import GaintreeError
from gaintree.options.checks import unknown_option
from gaintree.runtime.files import matching_files
from gaintree.text.reader import addressing, current_reader, notice_header

Call = TypeVar("Call", bound=Callable[..., Any])


def public(*groups: type) -> Callable[[Call], Call]:
    """Mark a function whose first argument is a table, or a method of something that has a `_lang`.

    Its errors and progress are then in the user's language. `groups` declare its `**options`, which `help`
    and notebooks then list one by one.
    """

    def decorate(function: Call) -> Call:
        signature = _spelt_out(inspect.signature(function), groups)
        names = signature.parameters
        first = next(iter(names))
        takes_anything = any(each.kind is each.VAR_KEYWORD for each in names.values())

        @wraps(function)
        def call(*arguments: Any, **options: Any) -> Any:
            with addressing(options.get("lang"), arguments[0]._lang if first == "self" else None) as reader:
                try:
                    for name in () if takes_anything else options:
                        if name not in names:
                            raise unknown_option(name, names)
                    return function(*arguments, **options)
                except GaintreeError as error:
                    notice_table(arguments[0] if arguments else options.get(first))
                    error.reader = reader  # One from a worker has the reader of that process.
                    raise

        call.__signature__ = signature  # type: ignore[attr-defined]
        return cast(Call, call)

    return decorate


def _spelt_out(signature: inspect.Signature, groups: tuple[type, ...]) -> inspect.Signature:
    if not groups:
        return signature
    own = {name: each for name, each in signature.parameters.items() if each.kind is not each.VAR_KEYWORD}
    declared = {
        name: inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint.__origin__
        )
        for group in groups
        for name, hint in group.__annotations__.items()
        if name not in own
    }
    return signature.replace(parameters=[*own.values(), *declared.values()])


def notice_table(data: Any) -> None:
    """Look at the header of a table that has not been read here, only to learn the user's language."""
    reader = current_reader()
    if reader.asked is None and reader.of_table is None and (names := _names_in(data)):
        notice_header(names)


def _names_in(data: Any) -> list[str]:
    if isinstance(data, list | tuple):
        return _names_in(data[0]) if data else []
    if isinstance(data, str | os.PathLike):
        text = os.fspath(data)
        return _names_in_file(text) if text.isprintable() else text.strip().splitlines()[:1]
    names = data if isinstance(data, Mapping) else getattr(data, "column_names", getattr(data, "columns", ()))
    return list(map(str, names))


def _names_in_file(path: str) -> list[str]:
    """The header; or else, if it cannot be read, the file's own name. A pipe is left for the real reading."""
    from gaintree.table.read_options import Options
    from gaintree.table.sources.header import Request
    from gaintree.table.sources.source import open_sheets

    for file in filter(os.path.isfile, matching_files(path)[:1]):
        sheets: Any = open_sheets(file, Options(), Request(is_streamed=True, is_for_names=True))
        with suppress(GaintreeError, StopIteration), closing(sheets):
            return next(sheets).names
    return [Path(path).name]
