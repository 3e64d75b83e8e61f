"""Mending text that was garbled before it was exported: `Obamaâ€™s` for `Obama’s`."""

import re

# ftfy is slow to load and to run, so it sees only text with the traces of UTF-8 or Windows-1252 read as something else.
_TRACE = re.compile("[Â-ï][\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]|[\x91-\x97]")
_TELLTALES = "ÂÃÄÅÎÐ×Øâã\x92\x93\x97"  # such text nearly always has one, and looking for them is ten times quicker


def mended(text: str) -> str:
    if text.isascii() or not (any(character in text for character in _TELLTALES) and _TRACE.search(text)):
        return text
    from ftfy import fix_encoding

    return fix_encoding(text, restore_byte_a0=False)  # which would take the space in `â€ “` for part of a dagger
