"""Counts in words, for the terminal and for pages."""


def counted(number: int, one: str, many: str | None = None) -> str:
    """Such as "1 story" or "1,200 stories". `many` is needed only if it is not `one` with an s."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
