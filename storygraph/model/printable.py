"""Users' text without the characters that would act on whatever shows it."""

import re

# Control codes could drive a terminal and are illegal in XML. Direction overrides could disguise a line.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: object) -> str:
    """Each such character becomes a space. Tabs and line feeds stay."""
    return _UNPRINTABLE.sub(" ", str(text))
