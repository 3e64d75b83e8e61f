"""Token streams to term counts."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.compiled import kernel
from storygraph.model.analysis import NAME, PLACE
from storygraph.model.corpus import MARKS, TITLE_END, Corpus, Shape
from storygraph.model.sparse import with_data
from storygraph.text.boilerplate import boilerplate

MOST_COUNTED = np.iinfo(np.uint16).max


def count_terms(corpus: Corpus, rows: np.ndarray, causal: bool) -> tuple[csr_array, csr_array]:
    """`Analysis.counts` and `Analysis.emphasis` for these rows."""
    skipped = np.zeros(len(corpus.tokens), bool)
    skipped[boilerplate(corpus, causal)] = True
    capitals = np.isin(corpus.form_shapes, [Shape.CAPITALISED, Shape.ALL_CAPITALS])
    bounds, shape = (corpus.starts[rows], corpus.starts[rows + 1]), (len(rows), len(corpus.term_keys))
    ends, terms, counts, emphasis = _count(*bounds, corpus.tokens, corpus.form_terms, capitals, skipped, shape[1])
    # Two changes of layout put each row's terms in order faster than sorting does.
    entries = csr_array((np.arange(len(terms), dtype=np.int32), terms, ends), shape).tocsc().tocsr()
    return with_data(entries, counts[entries.data]), with_data(entries, emphasis[entries.data])


@kernel
def _count(
    starts: np.ndarray,
    stops: np.ndarray,
    tokens: np.ndarray,
    form_terms: np.ndarray,
    capitals: np.ndarray,
    skipped: np.ndarray,
    vocabulary: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Where each row's entries end, and each entry's term, count and emphasis. Terms are in order of appearance."""
    most = len(tokens)
    ends, terms = np.zeros(len(starts) + 1, np.int32), np.empty(most, np.int32)
    counts, places = np.zeros(most, np.uint16), np.empty(most, np.uint8)
    in_capitals, in_lower_case = np.zeros(most, np.bool_), np.zeros(most, np.bool_)
    entry_of = np.full(vocabulary, -1, np.int32)
    size = 0
    for row in range(len(starts)):
        place, skipping = -1, False  # the place stays -1 through the title
        for at in range(starts[row], stops[row]):
            form = tokens[at]
            term = form_terms[form]
            skipping = form >= MARKS and (skipping or skipped[at])
            if form == TITLE_END:
                place = 0
            if term < 0 or skipping:
                continue
            if entry_of[term] < ends[row]:
                entry_of[term], terms[size], places[size] = size, term, min(1 + place // 2, PLACE)
                size += 1
            entry = entry_of[term]
            counts[entry] += counts[entry] < MOST_COUNTED
            if place >= 0:  # titles capitalise anything, so only the text tells names apart
                place += 1
                in_capitals[entry] |= capitals[form]
                in_lower_case[entry] |= not capitals[form]
        ends[row + 1] = size
    for entry in range(size):
        places[entry] += NAME * (in_capitals[entry] and not in_lower_case[entry])
    return ends, terms[:size], counts[:size], places[:size]
