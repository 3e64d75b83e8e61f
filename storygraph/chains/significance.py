"""Which stories of a storyline tell its turning points."""

import numpy as np

from storygraph.chains.archive import Archive
from storygraph.chains.cues import references, reporting
from storygraph.chains.distance import rarity, unit_rows
from storygraph.chains.neighbourhood import Neighbourhood
from storygraph.model.analysis import PLACE
from storygraph.model.sparse import with_data

DAY = 86400
READ = 8000  # characters of each witness that are searched for dates
# The weight of each signal. All are logarithms, so a story's score is the logarithm of a product.
WEIGHTS = {
    "relevance": 1.3,
    "recalled": 0.9,
    "coverage": 0.2,
    "event": 0.1,
    "lead": 0.5,
    "reporting": 0.35,
    "full": 0.5,
}


def significance(archive: Archive, near: Neighbourhood, places: np.ndarray) -> np.ndarray:
    """A score for the stories at these places in the neighbourhood. Only differences between scores mean anything."""
    return sum(WEIGHTS[name] * values for name, values in signals(archive, near, places).items())  # type: ignore[return-value]


def signals(archive: Archive, near: Neighbourhood, places: np.ndarray) -> dict[str, np.ndarray]:
    analysis, rows = archive.analysis, near.rows[places]
    stories = archive.stories(rows)
    days = np.array([story.published.toordinal() if story.published else np.nan for story in stories])
    belongs = np.minimum(near.relevance / 0.6, 1) ** 2  # each story's vote: whole, unless it is on the fringe
    lengths = np.diff(near.vectors.indptr)
    return {
        "relevance": np.log(near.relevance[places]),
        "recalled": np.log(0.2 + _recalled(archive, near, places, days)),
        "coverage": np.log(0.15 + _coverage(archive, near, places, belongs)),
        "event": np.log(analysis.event_sizes[analysis.event[rows]]),
        "lead": np.log(_familiar_lead(archive, near, rows, belongs)),
        "reporting": np.array([reporting(story.text) for story in stories]),
        "full": np.log(np.minimum(lengths[places] / np.median(lengths), 1)),
    }


def _recalled(archive: Archive, near: Neighbourhood, places: np.ndarray, days: np.ndarray) -> np.ndarray:
    """How much other stories look back on each one: they name its date, in words like its own."""
    cited = [
        (row, reference)
        for row, story in zip(near.witnesses, archive.stories(near.witnesses))
        if story.published
        for reference in references(story.text[:READ], story.published.date())
    ]
    source, first, last = (
        np.array([(row, reference.first, reference.last) for row, reference in cited]).reshape(-1, 3).T
    )
    dated = (days[:, None] >= first) & (days[:, None] <= last + 1) & (near.rows[places, None] != source)
    used = np.flatnonzero(dated.any(axis=0))
    words = archive.term_matrix([cited[i][1].context for i in used])
    contexts = unit_rows(with_data(words, rarity(archive.analysis.df[words.indices], len(archive.corpus))))
    agreement = (near.vectors[places] @ contexts.T).toarray() * dated[:, used]
    # A month holds many stories, so there the words have to do more of the work.
    return (agreement ** np.where(first == last, 1, 2)[used]).sum(axis=1)


def _coverage(archive: Archive, near: Neighbourhood, places: np.ndarray, belongs: np.ndarray) -> np.ndarray:
    """How many stories say much the same within a day of each one."""
    times = archive.corpus.times[near.rows]
    close = ~(np.abs(times[places, None] - times) > 1.5 * DAY)  # undated stories are close to all
    close[np.arange(len(places)), places] = False
    return ((near.vectors[places] @ near.vectors.T).toarray() * close * belongs).sum(axis=1)


def _familiar_lead(archive: Archive, near: Neighbourhood, rows: np.ndarray, belongs: np.ndarray) -> np.ndarray:
    """How far each story opens with the storyline's own words, as a report does and a feature does not."""
    usage = belongs @ with_data(near.vectors, np.ones(near.vectors.nnz)) / belongs.sum()
    emphasis = archive.analysis.emphasis[rows]
    lead = with_data(emphasis, np.exp((emphasis.data & PLACE) / -10))
    return lead @ usage / lead.sum(axis=1)
