"""Sentences that can be quoted on their own. Each is a run of its text's own words, with white space made plain."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from storygraph.text.dates import looks_ahead
from storygraph.text.furniture import furniture
from storygraph.text.wording import any_of, wording

MOST_WORDS, MOST_CHARACTERS = 60, 480  # of a quotation
LEAD, OPENING = 1_000, 2_500  # characters in which a report's first sentence ends, and in which it says what happened
UNQUOTABLE = 0.75  # flaws
WRAPPED = 90  # a text with no longer line was wrapped by a machine, so its line ends mean nothing

_STOP = re.compile(r"""[.!?।؟]["”’')]*\s+(?![a-z\s])|[。！？][”」]?""")
_ENDED = re.compile(r"""[.!।。！…]["”’'」)]*$|\?["”]$""")
_DASH = r"\s*(?:--+|[–—―]|-(?=\s)|(?<=\))-)\s*"
_AGENCY, _PLACE = r"\([A-Z][\w .]{1,24}\)", r"[A-Z][A-Z.'/ -]{2,30}(?:, [\w. ]{2,24}){0,2}"
_DATELINE = re.compile(
    "|".join(
        [
            rf"^.*(?:{_AGENCY}|(?<![\w.]){_PLACE}(?= ?--| [–—] )){_DASH}(?=[\"“A-Z])",  # after a caption
            r"^[^.:]{1,40}: [–—] ",  # the heading of a list
            rf"^{_PLACE}(?:{_DASH}|: )",  # "CAIRO, Egypt -"
            r"^[A-Z][\w.]+(?:,? [A-Z][\w.]+){0,2} (?:--?|[–—]) (?=[A-Z])",  # "New York --"
            r"^(?:[A-Z][\w.,]* ){0,9}\([A-Z][^()]{1,60}\) ?(?=[\"“A-Z])",  # "London (CNN)", or a credit in brackets
        ]
    )
)
_FIRST_PARAGRAPH = re.compile(rf"(?m)^(?:[A-Z][\w.,' ]{{2,40}})?{_AGENCY}{_DASH}")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_LOST_SPACE = r"(?:(?<=[a-z]{3}\.)|(?<=[a-z]\.”))(?=[A-Z][a-z]*,? )"
_TWO_STOPS = re.compile(r"(?<=\w)\.\.$")  # "in the U.S.."
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CREDIT = re.compile(r"[A-Za-z]/[A-Z]|https?:|www\.|[|©@•►]|\d:\d\d|\d, (?:19|20)\d\d\.$")  # a caption ends in its date


def sentences(text: str, language: str = "english") -> Iterator[str]:
    """A text's sentences in order, without datelines and furniture."""
    for paragraph in _paragraphs(text):
        for sentence in _between_stops(" ".join(paragraph.split()), language):
            parts = _patterns(language)["run_on"].split(_DATELINE.sub("", sentence))
            yield from (_TWO_STOPS.sub(".", part.strip()) for part in parts if part.strip())


def _paragraphs(text: str) -> list[str]:
    wrapped = max(map(len, text.split("\n"))) <= WRAPPED
    for start, end in reversed(furniture(text)):
        text = f"{text[:start]}\n\n{text[end:]}"  # so that the two sides never make one sentence
    if first := _FIRST_PARAGRAPH.search(text, 0, LEAD):  # what stands above a dateline is not the article
        text = text[first.start() :]
    return re.split(r"\n(?:\s|(?<=[a-z]{4}[.!?]\n))" if wrapped else r"\n", text)


def _between_stops(paragraph: str, language: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(paragraph):
        if not _patterns(language)["abbreviation"].search(paragraph, max(stop.start() - 8, 0), stop.end()):
            yield paragraph[start : stop.end()]
            start = stop.end()
    yield paragraph[start:]


def sentences_around(text: str, at: int, language: str = "english") -> list[str]:
    """The whole sentences near a place in a text."""
    start, end = max(text.rfind("\n\n", 0, at), at - MOST_CHARACTERS, 0), at + MOST_CHARACTERS
    found, starts_midway = list(sentences(text[start:end], language)), start == at - MOST_CHARACTERS > 0
    return found[1:] if starts_midway else found


def flaws(sentence: str, language: str = "english", any_tense: bool = False) -> float:
    """How far a sentence is from saying what happened, and standing on its own. A clean one has 0."""
    patterns, unquoted, words = _patterns(language), _QUOTED.sub("", sentence), sentence.split()
    length = max(len(words), len(sentence) / 8 if sentence.isascii() or len(words) > 3 else len(sentence) / 2)
    is_present = not any_tense and not patterns["past"].search(unquoted)
    phrases = list(zip(words, words[1:], words[2:], words[3:]))
    costs = [
        (1.0, not _ENDED.search(sentence) or sentence[0].islower() or sentence[0] in ",.;:)"),
        (1.0, length < 6),
        (1.0, sum(word[0].isupper() for word in words) > 0.7 * len(words) > 1),  # a heading or a list of names
        (0.8, patterns["leaning"].match(sentence)),
        (0.8, patterns["personal"].search(unquoted)),
        (0.8, patterns["caption"].search(unquoted) or _CREDIT.search(sentence)),
        (0.6, re.search('["“”]', unquoted) or sentence.count("(") != sentence.count(")")),  # cut from a longer one
        (0.5, len(unquoted) < len(sentence) / 2 or sentence[0] in "\"“‘'(-—"),
        (0.5, len(phrases) > len(set(phrases))),  # a heading has run into the lead that repeats it
        (0.5, length > MOST_WORDS),
        (0.5, is_present),  # as teasers are, and captions,
        (0.5, is_present and _YEAR.search(unquoted)),  # which also give the year
        (0.3, length < 11),
        (0.3, looks_ahead(unquoted, language)),
    ]
    return sum(cost for cost, applies in costs if applies)


def is_preview(sentence: str, language: str = "english") -> bool:
    """Whether a sentence speaks of what is to come before it says that anything has happened."""
    past = _patterns(language)["past"].search(sentence)
    return looks_ahead(sentence[: past.start()] if past else sentence, language)


def first_past_verb(sentence: str, language: str = "english") -> str:
    """Or "" if it has none."""
    past = _patterns(language)["past"].search(sentence)
    return past[0] if past else ""


def lead_sentence(text: str, language: str = "english") -> str:
    """The first sentence that can be quoted, or could if it did not look ahead. "" if none comes soon."""
    for sentence in sentences(text[:LEAD], language):
        if flaws(sentence, language, any_tense=is_preview(sentence, language)) < UNQUOTABLE:
            return sentence
    return ""


def best_sentence(text: str, language: str = "english", worth: Callable[[str], float] = lambda _: 0) -> str:
    """The sentence of a report that best says what happened, or "" if it has none.

    That is the first clean one, since news leads with its point, unless `worth` (from 0 to 1) prefers a later one.
    """
    best, best_score, place = "", -float("inf"), 0
    for sentence in sentences(text[:OPENING], language):
        flawed = flaws(sentence, language)
        if (score := worth(sentence) - flawed - 0.6 * place / (place + 0.5)) > best_score:
            best, best_score = sentence, score
        place += flawed < 1  # bylines and captions do not push the lead down
    return shortened(best)


def shortened(sentence: str) -> str:
    """At most MOST_WORDS of it, with "…" if any are left out."""
    if len(sentence.split()) <= MOST_WORDS and len(sentence) <= MOST_CHARACTERS:
        return sentence
    words = sentence[:MOST_CHARACTERS].split()
    return " ".join(words[: min(MOST_WORDS, len(words) - 1)] or words).rstrip(",;:") + "…"


@cache
def _patterns(language: str) -> dict[str, re.Pattern[str]]:
    words = wording(language)
    short = [*words.abbreviations, *(name for names in words.months for name in names[1:] if len(name) < 5)]
    numbered = r"|\b\d\d?" if "." in words.ordinals else ""  # "am 19. März"
    return {
        "abbreviation": re.compile(rf"(?:\b[A-Z]|\b[a-z]\.[a-z]|\b{any_of(short)}{numbered})\.\s$"),
        # A heading that has lost its line end, or a stop that has lost its space.
        "run_on": re.compile(rf"(?<=[a-z]{{3}}) (?={any_of(words.openers)} [a-z])|{_LOST_SPACE}"),
        "past": re.compile(words.past),
        "leaning": re.compile(rf"{any_of(words.leaning)}\b"),
        "personal": re.compile(rf"\b{any_of(words.personal)}\b"),
        "caption": re.compile(rf"(?:\b|(?=\W)){any_of(words.captions)}(?!\w)"),
    }
