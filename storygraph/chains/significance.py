"""What marks a development as a turning point on the way from one end to the other."""

import re
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.distance import highest, rarity, unit_rows
from storygraph.chains.surroundings import Surroundings, top_mean
from storygraph.model.analysis import PLACE
from storygraph.model.arrays import positions
from storygraph.model.fitted import Signals
from storygraph.model.sparse import with_data
from storygraph.model.story import Story
from storygraph.text.languages import language
from storygraph.text.tokens import term_keys
from storygraph.timelines.coverage import EPOCH, Coverage
from storygraph.timelines.days import Calendar
from storygraph.timelines.turning import turning_signals

WITNESSES = 120  # stories besides the candidates that show how each was covered, and what was recalled of it
WHOLLY = 0.7  # the relevance from which a story counts as a whole one in that coverage
CONTEXT = 130  # characters on each side of a date that say what happened then
CHANCE = 0.05  # the cosine that a story has with any passage on its subject
FADES, ECHO = 3, 2  # days over which a story stops repeating another, and how hard a repeat is marked down
CROWDED = 20  # stories closer than one part in this many of the span are close

Read = Callable[[np.ndarray], list[Story]]  # by number


def step_signals(around: Surroundings, read: Read) -> Signals:
    """For each of `around.candidates`."""
    coverage, analysis, rows = _coverage(around), around.analysis, around.candidates
    own, ends = coverage.rows.searchsorted(rows), [around.start, around.goal]
    turning = {name: values[own] for name, values in turning_signals(coverage).items()}
    recalls = _recalls(Calendar(coverage, read(around.corpus.numbers[coverage.rows])), around.vectors[rows], own)
    emphasis, (first, last) = analysis.emphasis[rows], around.days[ends]
    telling = rarity(analysis.df[emphasis.indices], analysis.population) / (1 + (emphasis.data & PLACE) / 8) ** 2
    stale = unit_rows(with_data(emphasis, telling)) @ (around.affairs[0].vector + around.affairs[1].vector)
    return {
        "relevance": np.log(around.relevance[rows]),
        "in an end's storyline": np.isin(around.storyline[rows], around.storyline[ends]) & (around.storyline[rows] > 0),
        "report": analysis.development[rows] == rows,
        "size": _below_the_best(np.log(np.maximum(analysis.development_size[rows], 1))),
        "burst": _below_the_best(turning["burst"]),
        "event to come": _below_the_best(turning["event to come"]),
        "recalled": _below_the_best(np.log(0.1 + np.maximum(recalls - CHANCE, 0).sum(axis=1))),
        "best recalled": recalls.max(axis=1, initial=0),
        "familiar lead": np.log(0.01 + _familiar_lead(coverage)[own]),
        "lead repeats the ends": np.log(0.01 + stale),
        "just after the start": np.exp(-CROWDED * np.abs(around.days[rows] - first) / max(abs(last - first), 0.01)),
        "competitors": np.full(len(rows), np.log(len(rows) + 2)),
    }


def step_worth(around: Surroundings, chances: np.ndarray) -> np.ndarray:
    """From each candidate's chance of being a turning point. The best have about 1, and one that echoes a better less."""
    vectors, days = around.vectors[around.candidates], around.days[around.candidates]
    echo = (repetition((vectors @ vectors.T).toarray(), days) * (chances[:, None] < chances)).max(axis=1)
    return chances / top_mean(chances, 4) * np.exp(-ECHO * echo)


def repetition(likeness: np.ndarray, days: np.ndarray) -> np.ndarray:
    """How far each two stories tell the same news."""
    return likeness**2 * np.exp(-np.nan_to_num(np.abs(days - days[:, None])) / FADES)


def _coverage(around: Surroundings) -> Coverage:
    analysis, others = around.analysis, around.is_original & (around.days >= around.days[around.start])
    others[around.candidates] = False
    rows = np.union1d([around.start, around.goal, *around.candidates], highest(around.relevance * others, WITNESSES))
    development = analysis.development[rows]
    present = np.bincount(development[development >= 0], minlength=len(others))
    unseen = np.maximum(analysis.development_size - present, 0)[rows]
    coverage = Coverage(
        around.corpus, analysis, rows, np.clip(around.relevance[rows] / WHOLLY, 0.01, 1) ** 2, 1 + unseen
    )
    coverage.times = around.days[rows] + EPOCH
    return coverage


def _below_the_best(values: np.ndarray) -> np.ndarray:
    """What is large depends on the archive."""
    return values - top_mean(values, 5)


def _recalls(calendar: Calendar, vectors: csr_array, own: np.ndarray) -> np.ndarray:
    """Candidates x later mentions of their day: how like each is to the words around the mention."""
    coverage = calendar.coverage
    named = calendar.named[calendar.named["recalls"]]
    lag = coverage.days[own, None] - named["day"]
    is_its_day = (lag >= 0) & (lag <= 1)
    wanted = is_its_day.any(axis=0)
    passages = []
    for place, at in named[["story", "at"]][wanted].tolist():
        story = calendar.stories[place]
        passages.append((story.language, story.text[max(at - CONTEXT, 0) : at + CONTEXT]))
    return (vectors @ _passage_vectors(coverage, passages).T).toarray() * is_its_day[:, wanted]


def _passage_vectors(coverage: Coverage, passages: list[tuple[str, str]]) -> csr_array:
    """Unit rows, given each passage's language and text."""
    words = [{(name, word) for word in re.findall(r"\w\w+", text.lower())} for name, text in passages]
    column = {}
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
    lead = with_data(emphasis, np.exp((emphasis.data & PLACE) / -10))
    return lead @ usage / (lead.sum(axis=1) + 1e-9)
