"""What marks a development as a turning point on the way from one end to the other."""

import re
from collections.abc import Callable
from datetime import date

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.scales import FLOOR, crowding, logged, top_mean
from storygraph.chains.surroundings import Surroundings
from storygraph.model.arrays import positions
from storygraph.model.emphasis import places
from storygraph.model.fitted import Signals
from storygraph.model.rarity import rarity
from storygraph.model.sets import union
from storygraph.model.sparse import with_data
from storygraph.model.story import Story
from storygraph.model.vectors import highest, unit_rows
from storygraph.text.dates import mentions
from storygraph.text.languages import language
from storygraph.text.tokens import term_keys
from storygraph.timelines.coverage import EPOCH, Coverage
from storygraph.timelines.days import FRESH
from storygraph.timelines.turning import turning_signals

WITNESSES = 120  # stories besides the candidates that show how each was covered, and what was recalled of it
READ = 8000  # characters of each story that are searched for dates
CONTEXT = 130  # characters on each side of a date that say what happened then
LEAD = 8  # the place in a story at which a term counts for a quarter in its lead

Read = Callable[[np.ndarray], list[Story]]  # by number


def step_signals(around: Surroundings, read: Read) -> Signals:
    """For each of `around.candidates`."""
    coverage, analysis, rows = _coverage(around), around.analysis, around.candidates
    own, turning = coverage.rows.searchsorted(rows), turning_signals(coverage)
    recalls, names_day = _recalls(coverage, read(coverage.numbers), around.vectors[rows], own)
    first, last = around.days[[around.start, around.goal]]
    return {
        "relevance": np.log(around.relevance[rows]),
        "report": analysis.development[rows] == rows,
        "size": _below_the_best(np.log(np.maximum(analysis.development_size[rows], 1))),
        **{name: _below_the_best(turning[name][own]) for name in ("burst", "straight", "event it broke")},
        "decisive title": turning["decisive title"][own],
        "day recalled": _below_the_best(np.log1p(recalls[:, names_day].sum(axis=1))),
        "best recalled": recalls.max(axis=1, initial=0),
        "familiar lead": logged(_familiar_lead(coverage)[own]),
        "lead repeats the ends": logged(_stale_lead(around)),
        "just after the start": crowding((around.days[rows] - first) / max(abs(last - first), FLOOR)),
        "competitors": np.full(len(rows), np.log(len(rows) + 2)),
    }


def _coverage(around: Surroundings) -> Coverage:
    """The candidates and their witnesses, as a timeline would see them."""
    analysis, others = around.analysis, around.is_original & (around.days >= around.days[around.start])
    others[around.candidates] = False
    rows = union([around.start, around.goal, *around.candidates], highest(around.relevance * others, WITNESSES))
    development = analysis.development[rows]
    present = np.bincount(development[development >= 0], minlength=len(others))
    unseen = np.maximum(analysis.development_size - present, 0)[rows]
    coverage = Coverage(around.corpus, analysis, rows, np.clip(around.relevance[rows], FLOOR, 1), 1 + unseen)
    coverage.times = around.days[rows] + EPOCH
    return coverage


def _below_the_best(values: np.ndarray) -> np.ndarray:
    """What is large depends on the archive."""
    return values - top_mean(values)


def _recalls(
    coverage: Coverage, stories: list[Story], vectors: csr_array, own: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Candidates x later mentions of their day or month: how like each is to the words around it.

    Also whether each mention names a day.
    """
    spans, passages, days = [], [], coverage.days[own]
    for story, row, today in zip(stories, coverage.rows.tolist(), coverage.days.tolist()):
        tongue = coverage.corpus.languages[row]
        for first, last, start, end, _ in mentions(story.text[:READ], date.fromordinal(today), tongue):
            if today - last > FRESH and days[0] - 1 <= last and first <= days[-1]:
                spans.append((first, last))
                passages.append((tongue, story.text[max(start - CONTEXT, 0) : end + CONTEXT]))
    firsts, lasts = np.array(spans, int).reshape(-1, 2).T
    is_its_time = (days[:, None] >= firsts) & (days[:, None] <= lasts + 1)  # news is often printed the day after
    return (vectors @ _passage_vectors(coverage, passages).T).toarray() * is_its_time, firsts == lasts


def _passage_vectors(coverage: Coverage, passages: list[tuple[str, str]]) -> csr_array:
    """Unit rows, given each passage's language and text."""
    words = [{(name, word) for word in re.findall(r"\w\w+", text.lower())} for name, text in passages]
    column: dict[tuple[str, str], int] = {}
    for name in {name for name, _ in passages}:
        spellings = [word for tongue, word in set().union(*words) if tongue == name]
        found = positions(term_keys(spellings, language(name)), coverage.corpus.term_keys)
        column |= {(name, word): at for word, at in zip(spellings, found.tolist())}
    cells = {(row, column[word]) for row, some in enumerate(words) for word in some if column[word] >= 0}
    rows, columns = np.array(sorted(cells), int).reshape(-1, 2).T
    analysis = coverage.analysis
    weights = rarity(analysis.df[columns], analysis.population)
    return unit_rows(csr_array((weights, (rows, columns)), (len(passages), len(analysis.df))))


def _familiar_lead(coverage: Coverage) -> np.ndarray:
    """How far each story opens with the subject's own words, as a report does and a feature does not."""
    emphasis = coverage.analysis.emphasis[coverage.rows]
    usage = coverage.belonging @ with_data(emphasis, np.ones(emphasis.nnz)) / coverage.belonging.sum()
    lead = with_data(emphasis, _in_lead(emphasis))
    return lead @ usage / (lead.sum(axis=1) + 1e-9)


def _stale_lead(around: Surroundings) -> np.ndarray:
    """How far each candidate opens with what the ends already say."""
    analysis, (first, last) = around.analysis, around.affairs
    emphasis = analysis.emphasis[around.candidates]
    telling = rarity(analysis.df[emphasis.indices], analysis.population) * _in_lead(emphasis)
    return unit_rows(with_data(emphasis, telling)) @ (first.vector + last.vector)


def _in_lead(emphasis: csr_array) -> np.ndarray:
    return 1 / (1 + places(emphasis) / LEAD) ** 2
