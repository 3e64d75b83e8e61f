"""What a site serves in place of an article: a paywall or another barrier, or word that the article was wrong."""

import re
from functools import cache

from storygraph.text.phrases import phrases

LONGEST_BARRIER = 1000  # characters
WORDS_PER_PHRASE = 25  # a report about subscriptions has the phrases too, but far apart
OPENING = 200  # characters


def is_barrier(title: str, text: str) -> bool:
    """Two of the phrases in a short text, or one in a few words that are all there is."""
    if len(text) > LONGEST_BARRIER:
        return False
    wording = f"{title} {text}".lower()
    found, words = len(set(_pattern("barriers").findall(wording))), len(wording.split())
    return found >= max(2, words / WORDS_PER_PHRASE) or (found == 1 and words <= 4)


def is_correction(title: str, text: str) -> bool:
    """Whether the headline or the opening announces a correction or a retraction."""
    return bool(_pattern("corrections").search(f"{title} {text[:OPENING]}".lower()))


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, phrases('notices', kind)))})")
