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
CHANCE = 0.05  # the cosine that a story has with any passage from its storyline
ROUTINE = 0.5  # the cosine with stories of other days above which a story is one of a series
# Most signals are logarithms, so that a story's score is the logarithm of a product.
WEIGHTS = {
    "relevance": 1.3,
    "recalled": 1.1,
    "coverage": 0.2,
    "routine": -4.0,
    "event": 0.1,
    "lead": 0.5,
    "reporting": 0.35,
    "full": 0.5,
}


def significance(archive: Archive, near: Neighbourhood, places: np.ndarray) -> np.ndarray:
    """A score for the stories at these places in the neighbourhood. Only differences between scores mean anything."""
    return np.sum([WEIGHTS[name] * values for name, values in signals(archive, near, places).items()], axis=0)


def signals(archive: Archive, near: Neighbourhood, places: np.ndarray) -> dict[str, np.ndarray]:
    analysis, rows = archive.analysis, near.rows[places]
    stories = archive.stories(rows)
    days = np.array([story.published.toordinal() if story.published else np.nan for story in stories])
    belongs = np.minimum(near.relevance / 0.6, 1) ** 2  # each story's vote: whole, unless it is on the fringe
    similarity = (near.vectors[places] @ near.vectors.T).toarray() * (places[:, None] != np.arange(len(near.rows)))
    times = archive.corpus.times[near.rows]
    apart = np.abs(times[places, None] - times) / DAY  # NaN where undated, which counts as the same time
    lengths = np.diff(near.vectors.indptr)
    return {
        "relevance": np.log(near.relevance[places]),
        "recalled": np.log(0.2 + _recalled(archive, near, places, days)),
        # Stories that say much the same at the time are coverage. At other times, they make this one routine.
        "coverage": np.log(0.15 + (similarity * ~(apart > 1.5) * belongs).sum(axis=1)),
        "routine": np.maximum(np.sort(similarity * (apart > 2))[:, -2:].mean(axis=1) - ROUTINE, 0),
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
    return np.where((first == last)[used], np.maximum(agreement - CHANCE, 0), agreement**2).sum(axis=1)


def _familiar_lead(archive: Archive, near: Neighbourhood, rows: np.ndarray, belongs: np.ndarray) -> np.ndarray:
    """How far each story opens with the storyline's own words, as a report does and a feature does not."""
    usage = belongs @ with_data(near.vectors, np.ones(near.vectors.nnz)) / belongs.sum()
    emphasis = archive.analysis.emphasis[rows]
    lead = with_data(emphasis, np.exp((emphasis.data & PLACE) / -10))
    return lead @ usage / lead.sum(axis=1)
