"""What a story's headline and lead say, as words."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from storygraph.model.fitted import cues
from storygraph.model.story import Story
from storygraph.text.dates import is_calendar_word, looks_ahead, mentions
from storygraph.text.languages import language
from storygraph.text.sentences import first_past_verb, is_preview, lead_sentence

REMEMBERED = 20_000  # words
MOST_HEDGES = 2  # that count, in a headline or in a lead
SUBJECT_AND_VERB = 4  # stems at the start of a headline
SOURCE = 3  # and at the end of a lead: "..., analysts said"

_ASKS_OR_LABELS = re.compile(r"[?:|]|^[^/]{8,24}/")  # "Analysis: ...", "MARKET TALK/..."


class Lead(NamedTuple):
    """Stems are in the order of the text. Where a story lacks its headline or its lead, the other stands for it."""

    headline: Sequence[str] = ()
    sentence: Sequence[str] = ()
    news: Sequence[str] = ()  # the sentence up to a word such as "after" or "despite"
    acts: int = 0  # signs that something was done,
    hedges: int = 0  # and that it is only commented on, denied or expected
    is_preview: bool = False  # by its lead


def read_lead(story: Story) -> Lead:
    tongue = language_of(story)
    lead = lead_sentence(story.text, tongue)
    title, sentence = words_of(story.title), words_of(lead)
    clause = _main_clause(sentence, tongue)
    headline, stems, news = (stems_of(words, tongue) for words in (title, sentence, clause))
    title_acts = _acts(title, tongue)
    acts = [
        title_acts,
        title_acts and _has("decisive", stems_of(_main_clause(title, tongue), tongue)[:SUBJECT_AND_VERB], tongue),
        _acts(clause, tongue),
        _acts([first_past_verb(lead, tongue)], tongue),
    ]
    is_to_come = not title_acts and (_has("decisive", headline, tongue) or looks_ahead(story.title.lower(), tongue))
    looks_forward = is_preview(lead, tongue)
    hedges = [
        _hedges(title, headline, tongue) + bool(_ASKS_OR_LABELS.search(story.title)) + is_to_come,
        _hedges(sentence, news + stems[-SOURCE:], tongue) + looks_forward,
    ]
    return Lead(
        headline=headline or news,
        sentence=stems or headline,
        news=news or headline,
        acts=sum(acts),
        is_preview=looks_forward and not _announces(lead, story),
        hedges=sum(min(count, MOST_HEDGES) for count in hedges),
    )


def language_of(story: Story) -> str:
    assert story.language, "a stored story has one"
    return story.language


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def stems_of(words: list[str], tongue: str) -> list[str]:
    """Without function words, and without the names of days and months, which two stories share by chance."""
    return list(filter(None, map(_stemmer(tongue), words)))


@cache
def _stemmer(tongue: str) -> Callable[[str], str]:
    known = language(tongue)

    @lru_cache(REMEMBERED)
    def stem(word: str) -> str:
        is_telling = len(word) > 1 and word.lower() not in known.function_words and not is_calendar_word(word, tongue)
        return known.stem([word.lower()])[0] if is_telling else ""

    return stem


def _announces(lead: str, story: Story) -> bool:
    """Whether the only day in a lead is that on which a plan was made known: "... will close, it said on Monday"."""
    if not (story.published and (verb := first_past_verb(lead, language_of(story)))):
        return False
    today = story.published.date()
    days = [day for day in mentions(lead, today, language_of(story)) if day.first == day.last]
    return bool(days) and all(day.start > lead.index(verb) and day.first <= today.toordinal() for day in days)


def _main_clause(words: list[str], tongue: str) -> list[str]:
    setting = _cue_words("setting", tongue)
    return list(takewhile(lambda word: word.lower() not in setting, words))


def _acts(words: list[str], tongue: str) -> bool:
    """Whether one is a word such as "resigns", without a word such as "to" or "will" before it."""
    planning = _cue_words("planning", tongue)
    done = [word for before, word in zip(["", *words], words) if before.lower() not in planning]
    return _has("decisive", stems_of(done, tongue), tongue)


def _hedges(words: list[str], stems: list[str], tongue: str) -> int:
    return len(_cue_words("hedging", tongue).intersection(map(str.lower, words))) + _has("commenting", stems, tongue)


def _has(cue: str, stems: list[str], tongue: str) -> bool:
    return not _cue_stems(cue, tongue).isdisjoint(stems)


@cache
def _cue_words(name: str, tongue: str) -> frozenset[str]:
    return frozenset(cues(__package__, tongue).get(name, "").split())


@cache
def _cue_stems(name: str, tongue: str) -> frozenset[str]:
    return frozenset(language(tongue).stem(list(_cue_words(name, tongue))))
