"""Terms as some stories write them. The store's commonest spelling would show the name "Reade" as "read"."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from storygraph.model.arrays import offsets, positions, run_starts
from storygraph.model.corpus import MARKS, TITLE_END, Shape
from storygraph.model.groups import group_of
from storygraph.model.pairs import paired, unpaired
from storygraph.model.sets import unique
from storygraph.store.layout import words
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Numbers

STORIES_READ = 8  # of each group
UNTELLING = 0.01  # the vote of a capital in a title or at the start of a sentence, where any word may have one


def as_written(snapshot: Snapshot, stories: Sequence[Numbers], terms: Sequence[Numbers]) -> list[list[str]]:
    """For each group of stories, its terms as the first few of those stories mostly spell them."""
    if not len(stories):
        return []
    sizes = [len(some) for some in terms]
    wanted = np.concatenate(terms).astype(np.int64)
    best, is_telling = _commonest(snapshot, stories, group_of(sizes), wanted)
    usual = snapshot[words.FORM_TEXT].get(snapshot[words.TERM_FORM][wanted])
    shown = (
        own if telling or (own and not own.isupper() and own.casefold() != common.casefold()) else common
        for own, common, telling in zip(snapshot[words.FORM_TEXT].get(best), usual, is_telling.tolist())
    )
    return [list(filter(None, islice(shown, size))) for size in sizes]


def _commonest(
    snapshot: Snapshot, stories: Sequence[Numbers], groups: np.ndarray, terms: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The form of each term in its group, or -1, and whether its capitals are its own."""
    read = [some[:STORIES_READ] for some in stories]
    lengths, tokens = snapshot[words.TOKENS].get(np.concatenate(read))
    _, forms = snapshot[words.FORMS_BY_TERM].find(unique(terms))
    at = np.flatnonzero(np.isin(tokens, forms))
    story, form = offsets(lengths).searchsorted(at, "right") - 1, tokens[at]
    group = group_of(list(map(len, read)))[story]
    asked, which = np.unique(paired(groups, terms), return_inverse=True)
    slot = positions(paired(group, snapshot[words.FORM_TERM][form]), asked)
    is_forced = (at < np.flatnonzero(tokens == TITLE_END)[story]) | (tokens[at - 1] < MARKS)
    vote = np.where(is_forced & (snapshot[words.FORM_SHAPE][form] != Shape.LOWER_CASE), UNTELLING, 1)

    rivals, rival = np.unique(paired(slot, form)[slot >= 0], return_inverse=True)
    votes, (slot, form) = np.bincount(rival, vote[slot >= 0]).round(6), unpaired(rivals)
    order = np.lexsort((snapshot[words.FORM_KEY][form], -votes, slot))
    winners = order[run_starts(slot[order])]
    best, is_telling = np.full(len(asked), -1), np.zeros(len(asked), bool)
    best[slot[winners]], is_telling[slot[winners]] = form[winners], votes[winners] >= 1
    return best[which], is_telling[which]
