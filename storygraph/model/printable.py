"""Users' text without the characters that would act on whatever shows it."""

# Control codes could drive a terminal and are illegal in XML. Direction overrides could disguise a line.
_UNPRINTABLE = dict.fromkeys(
    [*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFFFE, 0xFFFF], " "
)


def printable(text: object) -> str:
    """Each such character becomes a space. Tabs and line feeds stay."""
    return str(text).translate(_UNPRINTABLE)
