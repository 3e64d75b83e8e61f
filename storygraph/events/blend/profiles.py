"""What the default detector compares: four weightings of a story's terms, its date, and its nearest stories."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from storygraph.compiled import THREADS, in_parallel, kernel
from storygraph.events.nearest import nearest
from storygraph.model.analysis import NAME, PLACE, Analysis
from storygraph.model.arrays import offsets, spans
from storygraph.model.corpus import Corpus

# TEXT is TF-IDF that favours the lead, and LGT is the square root of the paper's weights; both are unit vectors.
# RARE and FIGURES are the parts of TEXT that are rare terms and numbers.
TEXT, LGT, RARE, FIGURES = range(4)
NEIGHBOURS = 10
LEAD_BOOST, LEAD_PLACES = 2.0, 10.0  # the title counts three times, and the twentieth term of the text twice
STRANGERS = 0.1  # the most that two stories count as similar if neither mentions the other's subject
FEW = 20.0  # a term in this many stories is half rare


@dataclass(frozen=True)
class Profiles:
    """Copies have no terms here, so that they are nobody's neighbour."""

    starts: np.ndarray
    terms: np.ndarray
    values: np.ndarray  # entries x 4
    vocabulary: int
    days: np.ndarray  # NaN where undated
    figures: np.ndarray  # the share of each story's words that are numbers
    has_text: np.ndarray  # more than a headline
    subject: np.ndarray  # the weightiest name in the title or opening words, or -1

    @classmethod
    def of(cls, corpus: Corpus, analysis: Analysis, causal: bool) -> "Profiles":
        """With `causal`, each story's terms are weighed by the stories up to it alone."""
        counts, originals = analysis.counts, corpus.copy_of < 0
        columns = counts.indptr, counts.indices, counts.data, analysis.emphasis.data, analysis.weights.data
        starts, terms, values, *per_story = _weigh(*columns, originals, corpus.is_word, causal)
        return cls(starts, terms, values, counts.shape[1], corpus.times / 86400, *per_story)

    def take(self, rows: np.ndarray) -> "Profiles":
        lengths = np.diff(self.starts)[rows]
        entries = spans(self.starts[rows], lengths)
        per_story = self.days[rows], self.figures[rows], self.has_text[rows], self.subject[rows]
        return Profiles(
            offsets(lengths).astype(np.int32), self.terms[entries], self.values[entries], self.vocabulary, *per_story
        )

    def neighbours(
        self, rows: np.ndarray, most: int = NEIGHBOURS, earlier: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Rows x `most` similar stories, padded with -1, and their similarities, best first."""
        others, similarities = nearest(self._text, rows, most, earlier, self._index)
        # Notices from one template share most of their words, but neither mentions what the other is about.
        row, place = np.nonzero(similarities > STRANGERS)
        strangers = self._ignores(rows[row], others[row, place]) & self._ignores(others[row, place], rows[row])
        similarities[row[strangers], place[strangers]] = STRANGERS
        order = np.argsort(-similarities, kind="stable")
        return np.take_along_axis(others, order, 1), np.take_along_axis(similarities, order, 1)

    def products(self, members: np.ndarray, sizes: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Pairs x 4 dot products between sums of stories. `members` lists the rows of each group in turn."""
        order = np.argsort(one, kind="stable")
        products, ends = np.empty((len(one), 4), np.float32), offsets(sizes)

        def multiply(pairs: np.ndarray) -> None:
            arrays = self.starts, self.terms, self.values, self.vocabulary
            products[pairs] = _products(*arrays, members, ends, one[pairs], other[pairs])

        one, other, members = (rows.astype(np.int64, copy=False) for rows in (one, other, members))
        in_parallel(multiply, np.array_split(order, 1 if len(order) < 2000 else 2 * THREADS))
        return products

    def _ignores(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        subjects = self.subject[others]
        return (subjects >= 0) & (self._text[rows, subjects] == 0 if len(rows) else False)

    @cached_property
    def _index(self) -> csc_array:
        return self._text.tocsc()

    @cached_property
    def _text(self) -> csr_array:
        data = np.ascontiguousarray(self.values[:, TEXT])
        return csr_array((data, self.terms, self.starts), (len(self.days), self.vocabulary))


@kernel
def _weigh(
    starts: np.ndarray,
    terms: np.ndarray,
    counts: np.ndarray,
    emphasis: np.ndarray,
    lgt: np.ndarray,
    originals: np.ndarray,
    is_word: np.ndarray,
    causal: bool,
) -> tuple[np.ndarray, ...]:
    size = len(originals)
    ends, kept, values = (
        np.zeros(size + 1, np.int32),
        np.empty(len(terms), np.int32),
        np.empty((len(terms), 4), np.float32),
    )
    figures, has_text, subject = np.zeros(size), np.zeros(size, np.bool_), np.full(size, -1, np.int32)
    df, stories, counted, at = np.zeros(len(is_word), np.int32), 0, 0, 0
    logs = np.zeros(max(size, 0xFFFF) * 2 + 3, np.float32)  # log(n / 2), since a look-up is faster than a logarithm
    for n in range(1, len(logs)):
        logs[n] = np.log(n / 2)
    for row in range(size):
        while counted < (row + 1 if causal else size):
            if originals[counted]:
                stories += 1
                for entry in range(starts[counted], starts[counted + 1]):
                    df[terms[entry]] += 1
            counted += 1
        text_norm = lgt_norm = words = heaviest = 1e-12
        for entry in range(starts[row], starts[row + 1] if originals[row] else 0):
            term, place = terms[entry], emphasis[entry] & PLACE
            if lgt[entry] > 0:  # or else a reduction has dropped the term
                weight = logs[2 * counts[entry] + 2] * (logs[2 * stories + 2] - logs[2 * df[term] + 1])
                weight *= 1 + LEAD_BOOST / (1 + place / LEAD_PLACES)
                kept[at], values[at, TEXT], values[at, LGT] = term, weight, np.sqrt(lgt[entry])
                values[at, RARE] = weight * np.sqrt(FEW / (FEW + df[term]))
                values[at, FIGURES] = 0 if is_word[term] else weight
                text_norm, lgt_norm, words = text_norm + weight**2, lgt_norm + lgt[entry], words + counts[entry]
                figures[row] += 0 if is_word[term] else counts[entry]
                has_text[row] |= place > 0
                if emphasis[entry] & NAME and place <= 1 and weight > heaviest:
                    subject[row], heaviest = term, weight
                at += 1
        text_scale, lgt_scale = text_norm**-0.5, lgt_norm**-0.5
        for entry in range(ends[row], at):
            for channel in range(4):
                values[entry, channel] *= lgt_scale if channel == LGT else text_scale
        ends[row + 1], figures[row] = at, figures[row] / words
    return ends, kept[:at], values[:at], figures, has_text, subject


@kernel
def _products(
    starts: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
    vocabulary: int,
    members: np.ndarray,
    ends: np.ndarray,
    one: np.ndarray,
    other: np.ndarray,
) -> np.ndarray:
    """Pairs with the same `one` come together, so its sum is spread out once for all of them."""
    products, spread = np.empty((len(one), 4), np.float32), np.zeros((vocabulary, 4), np.float32)
    for pair in range(len(one)):
        if pair == 0 or one[pair] != one[pair - 1]:
            for row in members[ends[one[pair]] : ends[one[pair] + 1]]:
                for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                    for channel in range(4):
                        spread[np.uint32(terms[entry]), channel] += values[entry, channel]
        a = b = c = d = np.float32(0)
        for row in members[ends[other[pair]] : ends[other[pair] + 1]]:
            for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                term = np.uint32(terms[entry])
                a, b = a + spread[term, 0] * values[entry, 0], b + spread[term, 1] * values[entry, 1]
                c, d = c + spread[term, 2] * values[entry, 2], d + spread[term, 3] * values[entry, 3]
        products[pair, 0], products[pair, 1], products[pair, 2], products[pair, 3] = a, b, c, d
        if pair + 1 == len(one) or one[pair] != one[pair + 1]:
            for row in members[ends[one[pair]] : ends[one[pair] + 1]]:
                for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                    for channel in range(4):
                        spread[np.uint32(terms[entry]), channel] = 0
    return products
