"""How long work tells whoever is listening (the command line) what it is doing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Listener = Callable[[str, float | None], None]
_listeners: list[Listener] = []


def report(activity: str, done: float | None = None) -> None:
    """Say what is under way and, if known, the share that is done. Any thread may call this."""
    for listener in _listeners:
        listener(activity, done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
