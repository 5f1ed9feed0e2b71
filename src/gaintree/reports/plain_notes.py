"""The notes on how a table was read, for a file whose reader has no use for options."""

from collections.abc import Iterable, Iterator

from gaintree.table.notes import Note
from gaintree.table.words import shown
from gaintree.text.catalogue import Joined, Message, Wording, entries

_MOST_NAMES = 6


def plain_notes(notes: Iterable[Wording], target: str, lang: str) -> Iterator[Message]:
    """Those that bear on the figures, worded again."""
    for note in notes:
        if isinstance(note, Note) and f"note {note.kind}" in entries(lang, "briefing"):
            # Rows with no target are not kept, and have a note of their own.
            names = [shown(item[0]) for item in note.items if (note.kind, item[0]) != ("blank", target)]
            if names:
                yield Message(
                    f"briefing.note {note.kind}", items=Joined(names, _MOST_NAMES), target=shown(target)
                )
