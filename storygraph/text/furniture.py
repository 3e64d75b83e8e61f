"""Furniture: the teasers, captions, credits and advertisements that a publisher puts inside an article.

It is known by its wording and layout, so it is found in a single story, where boilerplate has to recur. Analysis and
quotations go without it. The stored text keeps it.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter

from storygraph.text.phrases import phrases

LONGEST = 600  # characters. A longer line holds the article too, as in an export that has lost its line breaks.

Span = tuple[int, int]

# A name repeats itself in full and runs straight into headlines: "Ann Lee Ann Marie LeeMayor quits ... MORE".
_POP_UP = re.compile(
    rf"\b([A-Z][\w'’-]{{1,30}})(?P<card> ?(?:[A-Z(][\w.()'’-]* ){{1,5}}\1[^\sa-z,.;:)].{{9,{LONGEST}}}? MORE\b)"
)
_CREDIT_BEFORE = re.compile(r"(?:[/|(:]|\bvia| -) ?$")
_CREDIT_AFTER = re.compile(r"(?m)s? ?(?:[/)]|$)")
_REST_OF_CREDIT = re.compile(r"[^()\n]{0,120}\)|(?: Images|s)?(?: \d+ of \d+)?\.?")
_PROSE = re.compile(r"s?(?:[,.'’]| [a-z])|[a-rt-z]")


def without_furniture(text: str) -> str:
    """The article alone. Whatever stood on a line of its own leaves its line breaks, so sentences do not run on."""
    kept, done = [], 0
    for start, end in furniture(text):
        kept.append(text[done:start])
        done = end
    return "".join(kept) + text[done:]


def furniture(text: str) -> list[Span]:
    """Where the furniture of a text starts and ends, in order and without overlaps."""
    found = [(line.start(), line.end() - 1) for line in _whole_lines().finditer("\n" + text)]
    found += _captions(text)
    if " MORE" in text:
        found += (pop_up.span("card") for pop_up in _POP_UP.finditer(text))
    merged: list[Span] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def _captions(text: str) -> Iterator[Span]:
    """A closer or a credit takes what stands before it, back to the start of the line or the last one like it."""
    for phrase in filter(text.__contains__, _closing_phrases()):
        end = 0
        while (at := text.find(phrase, end)) >= 0:
            start, end = max(end, text.rfind("\n", end, at) + 1), at + len(phrase)
            is_credit = _CREDIT_BEFORE.search(text, max(0, at - 5), at) or _CREDIT_AFTER.match(text, end)
            if is_credit or phrase in _phrases("closers"):
                end = rest.end() if (rest := _REST_OF_CREDIT.match(text, end)) else end
                yield start if at - start <= LONGEST else at, end
            elif not _PROSE.match(text, end):
                yield at, end


@cache
def _whole_lines() -> re.Pattern[str]:
    def any_of(kind: str) -> str:
        spellings = {spelling for phrase in _phrases(kind) for spelling in (phrase, phrase.upper(), phrase.title())}
        # Grouped by their first letter, so that a line is compared with few of them.
        groups = groupby(sorted(spellings), key=itemgetter(0))
        patterns = (f"{re.escape(first)}(?:{'|'.join(map(rest_of, group))})" for first, group in groups)
        return "|".join(patterns)

    def rest_of(spelling: str) -> str:
        return re.escape(spelling[1:]).replace("…", "[^:\n]{1,30}") + r"\b" * spelling[-1].isalpha()

    # Most lines of a hard-wrapped text fail this first test, which spares them the hundreds of alternatives.
    small = "|".join(re.escape(phrase) for phrase in _phrases("openers") if phrase[0].islower())
    line = rf"(?:{any_of('lines')})[]:.…) ]*|(?:(?:{any_of('labels')}) ?:|{any_of('openers')}).{{0,{LONGEST}}}"
    return re.compile(rf"(?m)\n(?=[^a-z\s]|{small})[-(\[*•>]*+ ?+(?:{line})$")


@cache
def _closing_phrases() -> tuple[str, ...]:
    return _phrases("closers") + _phrases("agencies")


def _phrases(kind: str) -> tuple[str, ...]:
    return phrases("furniture", kind)
