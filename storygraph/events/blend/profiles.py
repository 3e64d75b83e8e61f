"""What the default detector compares: four weightings of a story's heaviest terms, its date and its outlet."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from storygraph.compiled import kernel
from storygraph.model.analysis import NAME, PLACE, Analysis
from storygraph.model.arrays import numbered, offsets, spans
from storygraph.model.corpus import Corpus
from storygraph.model.days import DAY
from storygraph.model.pairs import paired
from storygraph.model.sparse import entries_by_column
from storygraph.threads import in_parallel

# TEXT is TF-IDF that favours the lead, and PLAIN favours repeated words however common; both are unit vectors.
# RARE and FIGURES are the parts of TEXT that are rare terms and numbers. OUTLET counts pairs from one outlet.
TEXT, PLAIN, RARE, FIGURES, OUTLET = range(5)
TERMS = 64  # kept for each story, and any that tie with the last
LEAD_BOOST, LEAD_PLACES = 1.5, 10.0  # the title counts two and a half times, and the twentieth term half as much more
NAME_BOOST = 1.25
FEW, FEW_SHARE = 10.0, 0.02  # a term in this many stories is half rare, or in a small store in this share of them
MOST_IDF = 5.0  # with a cap, a similarity means the same in a store of any size
WARM_UP = 300  # the first stories of a store share their frequencies, as fewer would say too little
PAIRS_PER_TASK = 20_000


@dataclass(frozen=True)
class Stories:
    """One value for each story."""

    days: np.ndarray  # since 1970, with the time as a fraction; NaN where undated
    outlet: np.ndarray  # numbered from 1, with 0 for unknown
    length: np.ndarray  # how many different terms
    figures: np.ndarray  # the share of its words that are numbers
    has_text: np.ndarray  # more than a headline
    subject: np.ndarray  # the weightiest name in the title or opening words, or -1


@dataclass(frozen=True)
class Profiles:
    """Copies have no terms here, so that they are nobody's neighbour."""

    starts: np.ndarray
    terms: np.ndarray
    values: np.ndarray  # entries x 4
    vocabulary: int
    stories: Stories

    @classmethod
    def of(cls, corpus: Corpus, analysis: Analysis, causal: bool, reduced: bool = False) -> "Profiles":
        """A story's terms are weighed by the stories up to the end of its day, or if `causal` up to itself alone.

        So later coverage does not cheapen the words that made it news, and it weighs the same whenever it is analysed.
        If the vocabulary is `reduced`, terms that have no weight in `analysis.weights` are left out.
        """
        counts, days = analysis.counts, corpus.times / DAY
        outside, outside_df = analysis.population - len(corpus), analysis.df - entries_by_column(counts)
        seen = np.arange(1, len(corpus) + 1) if causal else np.maximum(day_ranges(days)[1], WARM_UP - outside)
        seen = np.minimum(seen, len(corpus))
        population = (outside + seen) * _language_shares(numbered(corpus.languages), seen)
        is_dropped = analysis.weights.data == 0 if reduced else np.zeros(counts.nnz, bool)
        starts, terms, values, *found = _weigh(
            (counts.indptr, counts.indices, counts.data, analysis.emphasis.data, is_dropped),
            corpus.copy_of < 0,
            corpus.is_word,
            population,
            outside_df.astype(np.int32),
            seen,
        )
        outlet = numbered(["", *corpus.outlets])[1:]
        return cls(starts, terms, values, counts.shape[1], Stories(days, outlet, np.diff(counts.indptr), *found))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def take(self, rows: np.ndarray) -> "Profiles":
        lengths = np.diff(self.starts)[rows]
        entries, starts = spans(self.starts[rows], lengths), offsets(lengths).astype(np.int32)
        stories = Stories(*(getattr(self.stories, field.name)[rows] for field in fields(Stories)))
        return replace(self, starts=starts, terms=self.terms[entries], values=self.values[entries], stories=stories)

    def products(self, members: np.ndarray, sizes: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Pairs x 5 dot products between sums of stories. `members` lists the rows of each group in turn.

        It is quickest if the pairs are in order of `one`, and that is the larger.
        """
        stories, ends = (self.starts, self.terms, self.values, self.stories.outlet), offsets(sizes)
        outlets = int(self.stories.outlet.max(initial=0)) + 1
        members, one, other = (rows.astype(np.int64, copy=False) for rows in (members, one, other))

        def multiply(start: int) -> np.ndarray:
            pairs = slice(start, start + PAIRS_PER_TASK)
            return _products(stories, self.vocabulary, outlets, members, ends, one[pairs], other[pairs])

        return np.concatenate(in_parallel(multiply, range(0, max(len(one), 1), PAIRS_PER_TASK)))

    @cached_property
    def text(self) -> csr_array:
        data = np.ascontiguousarray(self.values[:, TEXT])
        return csr_array((data, self.terms, self.starts), (len(self), self.vocabulary))

    @cached_property
    def index(self) -> csc_array:
        return self.text.tocsc()


def day_ranges(days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For stories in story order, the rows at which each one's UTC day begins and ends. The undated share a day."""
    whole = np.floor(days)
    return whole.searchsorted(whole, "left"), whole.searchsorted(whole, "right")


def _language_shares(language: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Each story's language's share of the rows that it has seen. In a minor language, every word would seem rare."""
    keys = np.sort(paired(language, np.arange(len(language))))
    return (keys.searchsorted(paired(language, seen)) - keys.searchsorted(paired(language, 0 * seen))) / seen


@kernel
def _weigh(
    counted: tuple[np.ndarray, ...],
    originals: np.ndarray,
    is_word: np.ndarray,
    population: np.ndarray,
    df: np.ndarray,
    seen: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """`df` starts as that of the stories outside the window, and takes in `seen[row]` of its rows."""
    starts, terms, counts, emphasis, is_dropped = counted
    size = len(originals)
    ends, kept = np.zeros(size + 1, np.int32), np.empty(len(terms), np.int32)
    values = np.empty((len(terms), 4), np.float32)
    figures, has_text, subject = np.zeros(size), np.zeros(size, np.bool_), np.full(size, -1, np.int32)
    weights, idfs = np.empty(len(terms), np.float32), np.empty(len(terms), np.float32)
    taken = at = 0
    for row in range(size):
        for entry in range(starts[taken], starts[seen[row]]):
            df[terms[entry]] += 1
        taken, first = seen[row], starts[row]
        last = starts[row + 1] if originals[row] else first
        words = 0
        for entry in range(first, last):
            words += counts[entry]
            place = emphasis[entry] & PLACE
            holders = min(df[terms[entry]], population[row])  # other languages may have the term too
            idfs[entry] = min(np.log(np.float32((population[row] + 1) / (holders + 0.5))), MOST_IDF)
            weights[entry] = np.log(np.float32(1 + counts[entry])) * idfs[entry]
            weights[entry] *= 1 + LEAD_BOOST / (1 + place / LEAD_PLACES)
            if emphasis[entry] & NAME:
                weights[entry] *= NAME_BOOST
            if is_dropped[entry]:
                weights[entry] = 0
            if not is_word[terms[entry]]:
                figures[row] += counts[entry]
            has_text[row] |= place > 0
        figures[row] /= max(words, 1)

        few = min(FEW, FEW_SHARE * population[row])
        bar, text_square, plain_square, heaviest = _bar(weights[first:last]), 1e-12, 1e-12, 0.0
        for entry in range(first, last):
            term, weight = terms[entry], weights[entry]
            if weight > bar:
                plain = weight / idfs[entry] * np.sqrt(np.log(np.float32(1 + counts[entry])))
                kept[at], values[at, TEXT], values[at, PLAIN] = term, weight, plain
                values[at, RARE] = weight * np.sqrt(few / (few + df[term]))
                values[at, FIGURES] = 0 if is_word[term] else weight
                text_square, plain_square, at = text_square + weight**2, plain_square + plain**2, at + 1
                if emphasis[entry] & NAME and emphasis[entry] & PLACE <= 1 and weight > heaviest:
                    subject[row], heaviest = term, weight
        text_scale, plain_scale = text_square**-0.5, plain_square**-0.5
        for entry in range(ends[row], at):
            for channel in range(4):
                values[entry, channel] *= plain_scale if channel == PLAIN else text_scale
        ends[row + 1] = at
    return ends, kept[:at], values[:at], figures, has_text, subject


@kernel
def _bar(weights: np.ndarray) -> np.float32:
    """The greatest weight that TERMS exceed, or 0. Bisecting is quicker than sorting, as counting vectorises."""
    if len(weights) <= TERMS:
        return np.float32(0)
    low = high = np.float32(0)
    for weight in weights:
        high = max(high, weight)
    for _ in range(16):
        middle, above = (low + high) * np.float32(0.5), 0
        for place in range(len(weights)):
            above += weights[place] > middle
        low, high = (middle, high) if above >= TERMS else (low, middle)
    return low


@kernel
def _products(
    stories: tuple[np.ndarray, ...],
    vocabulary: int,
    outlets: int,
    members: np.ndarray,
    ends: np.ndarray,
    one: np.ndarray,
    other: np.ndarray,
) -> np.ndarray:
    """Pairs with the same `one` come together, so its sum is spread out once for all of them."""
    starts, terms, values, outlet = stories
    products, spread = np.empty((len(one), 5), np.float32), np.zeros((vocabulary, 4), np.float32)
    by_outlet = np.zeros(outlets, np.int64)
    for pair in range(len(one)):
        spread_rows = members[ends[one[pair]] : ends[one[pair] + 1]]
        if pair == 0 or one[pair] != one[pair - 1]:
            for row in spread_rows:
                by_outlet[outlet[row]] += outlet[row] > 0
                for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                    for channel in range(4):
                        spread[np.uint32(terms[entry]), channel] += values[entry, channel]
        text = plain = rare = figures = np.float32(0)
        products[pair, OUTLET] = 0
        for row in members[ends[other[pair]] : ends[other[pair] + 1]]:
            products[pair, OUTLET] += by_outlet[outlet[row]]
            for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                term = np.uint32(terms[entry])
                text += spread[term, TEXT] * values[entry, TEXT]
                plain += spread[term, PLAIN] * values[entry, PLAIN]
                rare += spread[term, RARE] * values[entry, RARE]
                figures += spread[term, FIGURES] * values[entry, FIGURES]
        products[pair, TEXT], products[pair, PLAIN] = text, plain
        products[pair, RARE], products[pair, FIGURES] = rare, figures
        if pair + 1 == len(one) or one[pair] != one[pair + 1]:
            for row in spread_rows:
                by_outlet[outlet[row]] = 0
                for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                    for channel in range(4):
                        spread[np.uint32(terms[entry]), channel] = 0
    return products
