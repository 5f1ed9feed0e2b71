"""The colours of every picture. Classes are always named too, so colour never stands alone."""

INK = "#1c2733"
MUTED = "#566372"
LINE = "#a9b4c0"
RIBBON = "#c5ced8"
FAINT = "#e6eaef"
PAPER = "#ffffff"
ACCENT = "#14467a"

# Okabe and Ito's set, then Paul Tol's muted one: both were made for colour-blind readers.
_CLASSES = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#ddcc77",
    "#332288", "#882255", "#44aa99", "#999933", "#aa4499", "#117733",
)  # fmt: skip


def class_colour(code: int) -> str:
    """Past the end of the set, the colours come round again lighter, and then darker."""
    lap, place = divmod(code, len(_CLASSES))
    return mix(_CLASSES[place], *((PAPER, 0.0), (PAPER, 0.5), (INK, 0.45))[lap % 3])


def mix(colour: str, other: str, share_of_other: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(one + (two - one) * share_of_other) for one, two in pairs).hex()
