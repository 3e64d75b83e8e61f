"""The developments that some words may mean, best first.

Postings pick a few hundred stories. Their tokens then say how well each matches, and two fitted models say which
development is meant, and whether the archive reports such a thing at all.
"""

from typing import NamedTuple

import numpy as np

from storygraph.developments.matching import SYNONYM, match
from storygraph.developments.meaning import Asked, Pool, meaning_signals
from storygraph.developments.periods import Period, split_period
from storygraph.developments.wording import Phrase, Sense, senses
from storygraph.model.corpus import Shape
from storygraph.model.fitted import Signals, chance, fitted_weights, log_odds
from storygraph.model.kind import Kind
from storygraph.store.layout import developments, events, stories, words
from storygraph.store.snapshot import Snapshot
from storygraph.text.tokens import NO_TERM
from storygraph.workspace.finding.terms import store_languages

POOL = 250  # stories that are read
MOST_SENSES = 30
RARITY_POWER = 0.4  # a rare word is often the asker's own, so it counts for less than in a search
PRECEDENCE = 1.5  # log-odds by which another report of its day must match better than the one that broke the news
REPORTED, SURE = 0.5, 0.6  # chances below which words are refused, and below which a match is doubtful


class Candidates(NamedTuple):
    numbers: np.ndarray  # a report of each development, as a rule the one that broke it; or a story in none
    chances: np.ndarray  # that each is the one meant, if any is. They sum to 1
    reported: float  # the chance that the archive reports what the words say

    @property
    def is_reported(self) -> bool:
        return self.reported >= REPORTED

    @property
    def is_doubtful(self) -> bool:
        return not len(self.numbers) or bool(self.chances[0] * self.reported < SURE)


class Evidence(NamedTuple):
    """For each candidate, in story order."""

    numbers: np.ndarray
    signals: Signals
    titled: np.ndarray  # the stories, if any, whose title the words are


def candidates(snapshot: Snapshot, wording: str) -> Candidates:
    """Words may end in a date, which narrows them."""
    snapshot.require_stories()
    rest, period = split_period(wording, snapshot.header.language)
    if not rest:  # a date alone narrows nothing, so it is looked for as words
        rest, period = wording, None
    found = ranked(snapshot, evidence(snapshot, rest, period))
    if period and period.is_year and not found.is_reported:  # the year may be part of a name, as in "Expo 2030"
        undated = ranked(snapshot, evidence(snapshot, wording))
        if any(wording.split()[-1] in story.headline for story in snapshot.stories(undated.numbers[:1])):
            return undated
    return found


def ranked(snapshot: Snapshot, found: Evidence | None) -> Candidates:
    if not found:
        return Candidates(np.empty(0, np.int64), np.empty(0), 0.0)
    weights = fitted_weights("storygraph.developments")
    odds = log_odds(weights["meant"], found.signals).round(6)
    broken_by = _reports(snapshot, found.numbers)
    development = np.unique(broken_by, return_inverse=True)[1]
    chances = np.bincount(development, np.exp(odds - odds.max()))[development].round(9)
    order = np.lexsort((-(odds + PRECEDENCE * (found.numbers == broken_by)), -chances))
    order = order[np.sort(np.unique(development[order], return_index=True)[1])]  # one report of each
    numbers, chances = found.numbers[order], chances[order]
    if len(titled := found.titled[:1]):  # a headline means its own story, whatever its kind
        rivals = numbers[broken_by[order] != _reports(snapshot, titled)]
        return Candidates(np.append(titled, rivals), np.append(1.0, np.zeros(len(rivals))), 1.0)
    reported = chance(log_odds(weights["reported"], found.signals))[order[0]]
    return Candidates(numbers, chances / chances.sum(), float(reported))


def evidence(snapshot: Snapshot, wording: str, period: Period | None = None) -> Evidence | None:
    """None if no story of the period has any of the words."""
    if not (typed := _senses(snapshot, wording)):
        return None
    held, shares = _holding(snapshot, typed)
    rough = shares @ held
    if period:
        rough *= period.holds(snapshot[stories.TIME][_reports(snapshot, np.arange(len(rough)))])
    if not len(best := _best(snapshot, rough)):
        return None
    window = snapshot.window(np.append(best, _reports(snapshot, best)), tokens=True)
    corpus, numbers = window.corpus, window.corpus.numbers
    report, is_analysed = window.rows_of(_reports(snapshot, numbers)), snapshot[events.EVENT][numbers] > 0
    pool = Pool(
        match=match(corpus, snapshot[developments.CUE][corpus.form_numbers], typed, shares),
        rough=rough[numbers],
        in_event=_in_events(snapshot, held, numbers),
        report=np.where(report >= 0, report, np.arange(len(corpus))),
        is_report=snapshot[developments.KIND][numbers] == Kind.REPORT,
        straightness=np.where(is_analysed, snapshot[developments.STRAIGHTNESS][numbers], 1),
        times=corpus.times,
        lengths=np.diff(corpus.starts),
    )
    reports, signals = meaning_signals(Asked(typed, shares, _are_names(snapshot, typed)), pool)
    # The window also holds the originals of copies, which were not asked for.
    wanted = np.isin(_reports(snapshot, numbers[reports]), _reports(snapshot, best))
    titled = numbers[pool.match.is_title & (pool.rough > 0)]
    return Evidence(numbers[reports[wanted]], {name: values[wanted] for name, values in signals.items()}, titled)


def _are_names(snapshot: Snapshot, typed: list[Sense]) -> np.ndarray:
    """Typed with a capital, or usually written with one."""
    terms = snapshot[words.TERMS_BY_KEY].lookup(np.array([(s.terms or [NO_TERM])[0] for s in typed], np.uint64))
    shapes = snapshot[words.FORM_SHAPE][snapshot[words.TERM_FORM][terms]]
    is_usually = np.isin(shapes, [Shape.CAPITALISED, Shape.ALL_CAPITALS]).tolist()
    return np.array([s.may_be_name and (s.is_capitalised or usually) for s, usually in zip(typed, is_usually)])


def _in_events(snapshot: Snapshot, held: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """For each sense, its mean strength over each story's event, shrunk for small ones. A pending story is alone."""
    event = snapshot[events.EVENT].all()
    totals = np.array([np.bincount(event, strengths)[event[numbers]] for strengths in held])
    sizes = np.maximum(snapshot[events.SIZE][event[numbers]], 1)
    return np.where(event[numbers] > 0, totals, held[:, numbers]) / (sizes + 1)


def _senses(snapshot: Snapshot, wording: str) -> list[Sense]:
    """As read in whichever of the store's languages knows most of the words."""

    def known(asked: list[Sense]) -> float:
        terms = snapshot[words.TERMS_BY_KEY].lookup(np.array([key for s in asked for key in s.terms], np.uint64))
        return np.count_nonzero(snapshot[words.TERM_STORIES][terms]) / max(len(terms), 1)

    return max((senses(wording, language)[:MOST_SENSES] for language in store_languages(snapshot)), key=known)


def _holding(snapshot: Snapshot, asked: list[Sense]) -> tuple[np.ndarray, np.ndarray]:
    """Senses x all stories: how strongly each has the sense, by its postings. And how much each sense counts."""
    keys = sorted({key for sense in asked for phrase in sense.phrases for key in phrase})
    terms = snapshot[words.TERMS_BY_KEY].lookup(np.array(keys, np.uint64))
    term, postings = snapshot[words.POSTINGS].find(terms)
    lengths, total = snapshot[words.LENGTH].all(), snapshot.header.totals.stories
    saturation = 0.3 + 0.5 * lengths[postings["story"]] * total / lengths.sum()
    strengths = 0.4 * postings["in_title"] + 0.6 * postings["count"] / (postings["count"] + saturation)

    def holders(phrase: Phrase) -> np.ndarray:
        """Postings know no order and no function words, so a phrase is only as strong as its mean word."""
        own = np.isin(term, [keys.index(key) for key in phrase])
        return np.bincount(postings["story"][own], strengths[own], len(lengths)) / len(phrase)

    held, stories_with = np.zeros((len(asked), len(lengths)), np.float32), []
    for n, (typed, *synonyms) in enumerate(sense.phrases for sense in asked):
        held[n] = holders(typed)
        as_typed = np.count_nonzero(held[n])
        for synonym in synonyms:
            np.maximum(held[n], SYNONYM * holders(synonym), out=held[n])
        stories_with.append(np.sqrt((as_typed + 1) * (np.count_nonzero(held[n]) + 1)))
    rarity = np.log1p(total / np.array(stories_with)) ** RARITY_POWER
    return held, rarity / rarity.sum()


def _best(snapshot: Snapshot, scores: np.ndarray) -> np.ndarray:
    numbers = np.flatnonzero(scores > 0)
    return numbers[np.lexsort((snapshot[stories.KEY][numbers], -scores[numbers].round(6)))[:POOL]]


def _reports(snapshot: Snapshot, numbers: np.ndarray) -> np.ndarray:
    """The report that broke each story's development. A story in none stands for itself."""
    development = snapshot[developments.DEVELOPMENT][numbers]
    return np.where(development >= 0, development, numbers)
