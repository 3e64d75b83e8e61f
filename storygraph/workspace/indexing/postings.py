"""Which stories hold each term, for search."""

import numpy as np

from storygraph.model.arrays import distinct, offsets, run_starts
from storygraph.model.corpus import TITLE_END
from storygraph.model.groups import group_of
from storygraph.store.layout import words
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import packed


def post(snapshot: Snapshot, numbers: np.ndarray, lengths: np.ndarray, tokens: np.ndarray) -> None:
    terms, entries = _postings(snapshot, numbers, lengths, tokens)
    snapshot[words.POSTINGS].add(terms, entries)
    _count_holders(snapshot, terms, 1)


def unpost(snapshot: Snapshot, numbers: np.ndarray, lengths: np.ndarray, tokens: np.ndarray) -> None:
    terms, entries = _postings(snapshot, numbers, lengths, tokens)
    snapshot[words.POSTINGS].discard(terms, entries["story"])
    _count_holders(snapshot, terms, -1)


def _postings(
    snapshot: Snapshot, numbers: np.ndarray, lengths: np.ndarray, tokens: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The term and the entry of each posting, by term."""
    forms = distinct(tokens)
    term_of = np.zeros(forms.max(initial=0) + 1, np.int64)
    term_of[forms] = snapshot[words.FORM_TERM][forms]
    # Part 2r is story r's title and part 2r + 1 its text. One sort by term and part then does all the counting.
    bounds = np.column_stack([offsets(lengths)[:-1], np.flatnonzero(tokens == TITLE_END)]).ravel()
    parts = group_of(np.diff(bounds, append=len(tokens)))
    uses = (term_of * len(bounds))[tokens]
    uses += parts
    uses = uses[uses >= 0]
    uses.sort()
    starts = run_starts(uses // 2)
    terms, first_parts = np.divmod(uses[starts], len(bounds))
    counts = np.minimum(np.diff(starts, append=len(uses)), words.MOST_COUNTED)
    return terms, packed(
        words.POSTINGS.dtype, story=numbers[first_parts // 2], count=counts, in_title=first_parts % 2 == 0
    )


def _count_holders(snapshot: Snapshot, terms: np.ndarray, change: int) -> None:
    starts = run_starts(terms)
    before = snapshot[words.TERM_STORIES][terms[starts]]
    after = before + change * np.diff(starts, append=len(terms))
    snapshot[words.TERM_STORIES][terms[starts]] = after
    snapshot.tally(words=int(np.count_nonzero(after) - np.count_nonzero(before)))
