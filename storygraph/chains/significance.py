"""Which stories of a storyline tell its turning points."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.archive import Archive
from storygraph.chains.cues import recent_days, references, reporting
from storygraph.chains.distance import unit_rows
from storygraph.chains.neighbourhood import Neighbourhood
from storygraph.model.analysis import PLACE
from storygraph.model.sparse import with_data

DAY = 86400
READ = 8000
P = dict(mix=0.5, rel=0.8, cov=0.25, day=0.0, ev=0.1, short=0.5, on=0.4, lead=0.5, rep=0.35, rec=0.9, mo=1.0, lag=1)


def relevance(near: Neighbourhood) -> np.ndarray:
    """How far each story is on the way from one end to the other, where the best between them score about 1."""
    raw = np.sqrt(near.from_start * near.to_goal) ** (1 - P["mix"]) * near.on_subject ** P["mix"]
    return raw / max(np.sort(raw[1:-1])[-3:].mean() if len(raw) > 2 else 1, 1e-9)


def features(archive: Archive, near: Neighbourhood, places: np.ndarray) -> dict[str, np.ndarray]:
    corpus, analysis = archive.corpus, archive.analysis
    relevant = relevance(near)
    rows, times = near.rows[places], corpus.times[near.rows]
    vectors = near.vectors[places]
    similarity = (vectors @ near.vectors.T).toarray()
    similarity[np.arange(len(places)), places] = 0
    apart = np.abs(times[places, None] - times) / DAY
    belongs = np.minimum(relevant / 0.6, 1) ** 2
    coverage = (similarity * ~(apart > 1.5)) @ belongs
    length = np.diff(analysis.counts.indptr)[near.rows]
    emphasis = analysis.emphasis[rows]
    lead = with_data(emphasis, np.exp(-((emphasis.data & PLACE) / 10)))
    share = belongs @ with_data(near.vectors, np.ones(near.vectors.nnz)) / belongs.sum()

    stories = archive.stories(rows)
    days = np.array([story.published.toordinal() if story.published else -9 for story in stories])
    found, sources, named = [], [], np.zeros(len(rows))
    for row, weight, story in zip(near.witnesses, near.credit, archive.stories(near.witnesses)):
        if story.published:
            text, published = story.text[:READ], story.published.date()
            for reference in references(text, published):
                found.append(reference)
                sources.append(row)
            for day in recent_days(text, published):
                named += weight * ((days == day) | (days == day + 1))
    first, last = (np.array([reference[i] for reference in found]) for i in (0, 1))
    hit = (days[:, None] >= first) & (days[:, None] <= last + P["lag"]) & (rows[:, None] != np.array(sources))
    used = np.flatnonzero(hit.any(axis=0))
    words = archive.term_matrix([found[i].context for i in used])
    contexts = unit_rows(with_data(words, np.log(len(corpus) / np.maximum(analysis.df[words.indices], 1))))
    agreement = (vectors @ contexts.T).toarray() * hit[:, used]
    exact = (first == last)[used]
    return dict(
        rel=np.log(relevant[places] + 1e-9),
        cov=np.log(coverage + 0.15),
        day=np.log1p(named),
        rec=np.log(0.2 + agreement @ exact + P["mo"] * (agreement**2 @ ~exact)),
        ev=np.log(analysis.event_sizes[analysis.event[rows]]),
        short=np.log(np.minimum(length[places] / max(np.median(length) / 2, 1), 1) + 1e-9),
        lead=np.log(lead @ share / lead.sum(axis=1)),
        rep=np.array([reporting(story.text) for story in stories]),
    )


def significance(archive: Archive, near: Neighbourhood, places: np.ndarray) -> np.ndarray:
    """A score, on a log scale, for the stories at these places in the neighbourhood."""
    return sum(P[name] * values for name, values in features(archive, near, places).items())
