"""Which events are one event told in different languages. A few stories of each speak for it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from storygraph.events.blend.merging import merge_in_rounds
from storygraph.events.blend.neighbours import Links
from storygraph.model.arrays import numbered, pieces, rank_in_group
from storygraph.model.corpus import Corpus
from storygraph.model.days import DAY
from storygraph.model.fitted import Signals, Weights, log_odds
from storygraph.model.pairs import paired
from storygraph.model.sets import unique

SPEAKERS = 3  # the first stories of an event in each of its languages
REACH_DAYS = 45  # the furthest apart that stories are compared
NEIGHBOURS = 8


@dataclass(frozen=True)
class Speakers:
    """Stories in story order."""

    event: np.ndarray
    is_known: np.ndarray  # its event was there before this run
    days: np.ndarray
    language: np.ndarray  # numbered from 0
    outlet: np.ndarray  # from 1, with 0 for unknown
    meanings: np.ndarray  # unit vectors

    @classmethod
    def of(
        cls, corpus: Corpus, rows: np.ndarray, event: np.ndarray, last_known: int, meanings: np.ndarray
    ) -> "Speakers":
        language, outlet = (numbered(["", *names])[1:][rows] for names in (corpus.languages, corpus.outlets))
        return cls(event[rows], event[rows] <= last_known, corpus.times[rows] / DAY, language, outlet, meanings)


def speaking_rows(corpus: Corpus, event: np.ndarray, last_known: int) -> np.ndarray:
    """The model is slow, so it reads only stories that have one in another language within reach, either being new."""
    language, days = numbered(corpus.languages), np.nan_to_num(corpus.times / DAY, nan=np.inf)
    rows = np.flatnonzero(corpus.copy_of < 0)
    rows = rows[np.lexsort((language[rows], event[rows]))]
    rows = np.sort(rows[rank_in_group(paired(event[rows], language[rows])) < SPEAKERS])
    is_new, is_wanted = event[rows] > last_known, np.zeros(len(rows), bool)
    for own in unique(language[rows]):
        is_own = language[rows] == own
        for is_asking, is_answering in ((is_own & is_new, ~is_own), (is_own, ~is_own & is_new)):
            begins, ends = _within_reach(days[rows[is_asking]], days[rows[is_answering]])
            is_wanted[is_asking] |= begins < ends
    return rows[is_wanted]


def join(speakers: Speakers, weights: Weights, observe: Callable[..., None] | None = None) -> np.ndarray:
    """Each speaker's event once they are joined. Two known events never merge, and a known one keeps its number."""

    def judge(group: np.ndarray, links: Links, _: np.ndarray) -> np.ndarray:
        signals = _signals(speakers, group, links)
        judged = log_odds(weights, signals)
        if observe:
            observe(group, links, signals, judged)
        return judged

    group = numbered(speakers.event.tolist())
    is_known = np.bincount(group, speakers.is_known) > 0
    joined = merge_in_rounds(judge, group, _links(speakers).between(group), is_fixed=is_known)
    return speakers.event[np.unique(group, return_index=True)[1]][joined]


def _links(speakers: Speakers) -> Links:
    """From each speaker of a new event to those nearest in meaning, in other languages and within reach."""
    days, found = np.nan_to_num(speakers.days, nan=np.inf), []
    begins, ends = _within_reach(days, days)
    for rows in pieces(np.flatnonzero(~speakers.is_known), 256):
        others = np.arange(begins[rows[0]], ends[rows[-1]])
        cosines = speakers.meanings[rows] @ speakers.meanings[others].T
        cosines *= speakers.language[rows, None] != speakers.language[others]
        cosines *= (begins[rows, None] <= others) & (others < ends[rows, None])
        best = np.argpartition(-cosines, min(NEIGHBOURS, len(others) - 1))[:, :NEIGHBOURS]
        found.append(
            Links(rows.repeat(best.shape[1]), others[best].ravel(), np.take_along_axis(cosines, best, 1).ravel())
        )
    links = sum(found[1:], found[0])
    return links[links.closest > 0]


def _within_reach(days: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each day, a range of the ascending others. The undated, at infinity, reach each other."""
    return others.searchsorted(days - REACH_DAYS, "left"), others.searchsorted(days + REACH_DAYS, "right")


def _signals(speakers: Speakers, group: np.ndarray, links: Links) -> Signals:
    one, other, sizes = links.one, links.other, np.bincount(group)
    shares = csr_array((1 / sizes[group], (group, np.arange(len(group)))), dtype=np.float32)

    def alike(labels: np.ndarray) -> np.ndarray:
        """The share of pairs that have the same label, other than 0."""
        mix = shares @ csr_array((labels > 0, (np.arange(len(labels)), labels)), dtype=np.float32)
        return (mix[one] * mix[other]).sum(axis=1)

    centroids, day = shares @ speakers.meanings, np.bincount(group, speakers.days) / sizes
    chunks = pieces(np.arange(len(one)), 10_000) or [one]
    meaning = np.concatenate([np.vecdot(centroids[one[chunk]], centroids[other[chunk]]) for chunk in chunks])
    return {
        "similar meaning": meaning,
        "closest stories": links.closest,
        "same language": alike(speakers.language),
        "same outlet": alike(speakers.outlet),
        "delay": np.log1p(np.fmax(np.abs(day[one] - day[other]), 0)),
        "few stories": np.minimum(sizes[one], sizes[other]) ** -0.5,
    }
