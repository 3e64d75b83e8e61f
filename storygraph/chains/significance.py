"""Which stories of a storyline tell its turning points."""

import numpy as np

from storygraph.chains.neighbourhood import Neighbourhood
from storygraph.model.analysis import Analysis
from storygraph.model.corpus import Corpus

DAY = 86400
P = dict(mix=0.5, rel=1.0, cov=0.5, day=0.3, ev=0.0, short=0.5, c0=0.15, near=1.5, on=0.4, power=2)


def relevance(near: Neighbourhood) -> np.ndarray:
    """How far each story is on the way from one end to the other, where the best between them score about 1."""
    raw = np.sqrt(near.from_start * near.to_goal) ** (1 - P["mix"]) * near.on_subject ** P["mix"]
    return raw / max(np.sort(raw[1:-1])[-3:].mean() if len(raw) > 2 else 1, 1e-9)


def significance(corpus: Corpus, analysis: Analysis, near: Neighbourhood, places: np.ndarray) -> np.ndarray:
    """A score, on a log scale, for the stories at these places in the neighbourhood."""
    relevant = relevance(near)
    rows, times = near.rows[places], corpus.times[near.rows]
    similarity = (near.vectors[places] @ near.vectors.T).toarray()
    similarity[np.arange(len(places)), places] = 0
    apart = np.abs(times[places, None] - times) / DAY
    belongs = np.minimum(relevant / 0.6, 1) ** P["power"]
    coverage = (similarity * ~(apart > P["near"])) @ belongs
    same_day = (apart < 0.5) @ belongs
    size = analysis.event_sizes[analysis.event[rows]]
    length = np.diff(analysis.counts.indptr)[near.rows]
    fullness = np.minimum(length[places] / max(np.median(length) / 2, 1), 1)
    return (
        P["rel"] * np.log(relevant[places] + 1e-9)
        + P["cov"] * np.log(coverage + P["c0"])
        + P["day"] * np.log(same_day + 1)
        + P["ev"] * np.log(size)
        + P["short"] * np.log(fullness + 1e-9)
    )
