"""Token streams to term counts."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.compiled import kernel
from storygraph.model.analysis import NAME, PLACE
from storygraph.model.corpus import MARKS, TITLE_END, Corpus, Shape
from storygraph.model.sparse import with_data
from storygraph.text.boilerplate import boilerplate
from storygraph.text.tokens import unsplit

_LOWER_CASE = 1 << 24  # above the count: the text has the term in lower case


def count_terms(corpus: Corpus, rows: np.ndarray, causal: bool) -> tuple[csr_array, csr_array]:
    """`Analysis.counts` and `Analysis.emphasis` for these rows."""
    skipped = np.zeros(len(corpus.tokens), bool)
    skipped[boilerplate(corpus, causal)] = True
    starts = corpus.starts[rows]
    stops = np.where(unsplit(corpus)[rows], starts, corpus.starts[rows + 1])
    capitals = np.isin(corpus.form_shapes, [Shape.CAPITALISED, Shape.ALL_CAPITALS])
    shape = len(rows), len(corpus.term_keys)
    ends, terms, packed = _count(starts, stops, corpus.tokens, corpus.form_terms, capitals, skipped, shape[1])
    # One matrix holds both values until it is sorted, which two changes of layout do faster than sorting each row.
    both = csr_array((packed, terms, ends), shape).tocsc().tocsr()
    return with_data(both, (both.data >> 8).astype(np.uint16)), with_data(both, both.data.astype(np.uint8))


@kernel
def _count(
    starts: np.ndarray,
    stops: np.ndarray,
    tokens: np.ndarray,
    form_terms: np.ndarray,
    capitals: np.ndarray,
    skipped: np.ndarray,
    vocabulary: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows of count * 256 + emphasis, with terms in order of appearance."""
    ends = np.zeros(len(starts) + 1, np.int32)
    terms, packed = np.empty(len(tokens), np.int32), np.empty(len(tokens), np.int32)
    entry_of = np.full(vocabulary, -1, np.int32)
    size = 0
    for row in range(len(starts)):
        place, skipping = -1, False  # the place stays -1 through the title
        for at in range(starts[row], stops[row]):
            form = tokens[at]
            skipping = form >= MARKS and (skipping or skipped[at])
            if form == TITLE_END:
                place = 0
            if form < MARKS or skipping:
                continue
            term = form_terms[form]
            if entry_of[term] < ends[row]:
                entry_of[term], terms[size], packed[size] = size, term, min(1 + place // 2, PLACE)
                size += 1
            entry = entry_of[term]
            if packed[entry] >> 8 & 0xFFFF < 0xFFFF:
                packed[entry] += 256
            if place >= 0:  # titles capitalise anything, so only the text tells names apart
                place += 1
                if not capitals[form]:
                    packed[entry] = (packed[entry] | _LOWER_CASE) & ~NAME
                elif not packed[entry] & _LOWER_CASE:
                    packed[entry] |= NAME
        ends[row + 1] = size
    return ends, terms[:size], packed[:size]
