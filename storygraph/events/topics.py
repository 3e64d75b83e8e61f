"""LDA topics, with the paper's priors: alpha = 50 / K and beta = 0.01.

`counts` is always stories x terms. For threads, the stories and the terms are each cut into the same number of parts.
In one turn each part of the stories meets a different part of the terms, so no two threads touch the same count, and
only the topics' sizes lag, until the turn ends. The parts depend on the data alone, never on the number of threads.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from storygraph.events import gibbs
from storygraph.events.gibbs import BETA, UNASSIGNED, Tokens, WordLists
from storygraph.model.arrays import offsets
from storygraph.model.sets import unique
from storygraph.model.sparse import from_dense
from storygraph.threads import in_parallel

THREADED_TOKENS = 50_000  # with fewer in a turn, starting threads costs more than they save
FIRST_STORIES = 64
WARM_BETA = 0.1
STORIES_PER_TASK = 2048


def fit_topics(
    counts: csr_array,
    topics: int,
    sweeps: int,
    background: np.ndarray | None = None,
    seed: int = 0,
    totals: np.ndarray | None = None,
    vocabulary: int | None = None,
    effort: float = np.inf,
) -> tuple[np.ndarray, np.ndarray]:
    """How many tokens of each story, and of each term, went to each topic.

    `background` (terms x topics) holds earlier stories' tokens, which stay where they are and are not returned.
    If `counts` has only some of the terms, give the background's `totals` per topic and the size of the `vocabulary`.
    With an `effort`, a sample gets only as many sweeps as draw that many tokens, so a large one gets just one or two.
    """
    stories, terms = counts.shape
    if totals is None:
        totals = np.zeros(topics) if background is None else background.sum(axis=0)
    order = np.random.default_rng(seed).permutation(stories)  # so that the first few stand for them all
    sampler = _Sampler(counts[order], background, totals + BETA * (vocabulary or terms), seed)
    for first, last, beta in _schedule(stories, sweeps, effort * stories / max(sampler.tokens_before[-1], 1)):
        sampler.sweep(first, last, beta)
    return sampler.story_topics[np.argsort(order)], sampler.word_topics(terms)


def infer_topics(
    counts: csr_array, word_topics: np.ndarray, totals: np.ndarray, vocabulary: int, sweeps: int, seeds: np.ndarray
) -> np.ndarray:
    """Fold stories into a frozen model. Each story's result depends only on its own words and seed."""
    used = unique(counts.indices)
    tokens, lists = _tokens(counts[:, used]), _word_lists(from_dense(word_topics[used]), 0)
    story_topics = np.zeros((counts.shape[0], len(totals)), np.int32)
    seeds = np.array(seeds, np.uint64)

    def fold_in(stories: tuple[int, int]) -> None:
        sizes = totals + BETA * vocabulary
        for turn in range(sweeps):
            gibbs.sweep(tokens, lists, story_topics, sizes, stories, seeds, turn, BETA, False)

    in_parallel(fold_in, _tasks(len(story_topics)))
    return story_topics


def topical_association(
    counts: csr_array,
    story_topics: np.ndarray,
    word_topics: np.ndarray,
    totals: np.ndarray,
    vocabulary: int,
    folded_in: bool = False,
) -> np.ndarray:
    """p(word | story) through the topics (eqs. 9, 11 and 12), for each stored entry of `counts`.

    For stories `folded_in` to a frozen model, each one's own tokens are added to eq. 12's numerator. Otherwise a word
    that the model has never seen, the best sign of a new event, would weigh next to nothing.
    """
    association, sizes = np.empty(counts.nnz, np.float32), totals + BETA * vocabulary
    story_topics, word_topics = (np.ascontiguousarray(table, np.int32) for table in (story_topics, word_topics))
    indptr, indices = counts.indptr.astype(np.int64), counts.indices.astype(np.int32, copy=False)
    unseen = np.array(counts.data if folded_in else [], np.uint16)

    def associate(stories: tuple[int, int]) -> None:
        first, last = stories
        gibbs.associate(
            indptr[first : last + 1], indices, unseen, story_topics[first:last], word_topics, sizes, association
        )

    in_parallel(associate, _tasks(len(story_topics)))
    return association


class _Sampler:
    """The state of the chain, with the tokens and word lists of each part of the terms kept apart."""

    def __init__(self, counts: csr_array, background: np.ndarray | None, sizes: np.ndarray, seed: int) -> None:
        stories, topics = counts.shape[0], len(sizes)
        frequency = counts.sum(axis=0, dtype=np.int64)
        used = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency)]
        self.parts = _parts(stories, frequency.sum())
        self.terms = [used[part :: self.parts] for part in range(self.parts)]
        self.tokens = [_tokens(counts[:, terms]) for terms in self.terms]
        earlier = csr_array((len(frequency), topics)) if background is None else from_dense(background)
        self.lists = [_word_lists(earlier[terms], frequency[terms]) for terms in self.terms]
        self.tokens_before = np.sum([tokens.starts for tokens in self.tokens], axis=0)
        self.story_topics, self.sizes = np.zeros((stories, topics), np.int32), sizes
        self.seeds, self.turn = np.random.default_rng(seed).integers(2**64, size=stories, dtype=np.uint64), 0

    def sweep(self, first: int, last: int, beta: float = BETA) -> None:
        """Draw each token of these stories once."""
        if self.parts == 1:
            self.sizes, self.turn = self._meet([(first, last)], beta, 0), self.turn + 1
            return
        before = self.tokens_before[first : last + 1]
        cuts = first + np.searchsorted(before, np.linspace(before[0], before[-1], self.parts + 1)[1:-1])
        meet = partial(self._meet, list(pairwise([first, *cuts.tolist(), last])), beta)
        each = in_parallel if before[-1] - before[0] >= self.parts * THREADED_TOKENS else map
        for _ in range(self.parts):
            self.sizes += sum(sizes - self.sizes for sizes in each(meet, range(self.parts)))
            self.turn += 1

    def word_topics(self, terms: int) -> np.ndarray:
        topics = len(self.sizes)
        table = np.zeros(terms * topics, np.int32)
        for part, tokens in zip(self.terms, self.tokens):
            np.add.at(table, (part * topics)[tokens.words] + tokens.topics, np.int32(1))
        return table.reshape(terms, topics)

    def _meet(self, spans: list[tuple[int, int]], beta: float, part: int) -> np.ndarray:
        """Sample one part of the stories on this turn's part of the terms. Returns the topics' sizes as it saw them."""
        met, sizes = (part + self.turn) % self.parts, self.sizes.copy()
        tokens, lists = self.tokens[met], self.lists[met]
        gibbs.sweep(tokens, lists, self.story_topics, sizes, spans[part], self.seeds, self.turn, beta, True)
        return sizes


def _schedule(stories: int, sweeps: int, most_stories: float) -> Iterator[tuple[int, int, float]]:
    """Which stories to sweep, and with what beta: about `sweeps` passes of work in all.

    Topics form faster and cheaper on a sample, so the sample doubles until it holds every story. Meanwhile beta is
    raised, or each common word would be stuck in the topic of its first few tokens. It then cools to the true value.
    No sample is swept again for more than `most_stories` in all, or than once if that is more.
    """
    done = 0
    for halvings in range((stories // FIRST_STORIES).bit_length(), -1, -1):
        first, done = done, stories // 2**halvings
        yield first, done, WARM_BETA
        if halvings > 1:
            yield from [(0, done, WARM_BETA)] * int(min(sweeps // 3, max(most_stories / max(done, 1), 1)))
    left = sweeps - 1 - (sweeps // 6 if stories >= 2 * FIRST_STORIES else 0)
    left = int(min(left, max(most_stories / max(stories, 1), 1)))
    for beta in [*np.geomspace(WARM_BETA, BETA, left // 2), *[BETA] * (left - left // 2)]:
        yield 0, stories, float(beta)


def _parts(stories: int, tokens: int) -> int:
    """Each part of the terms costs a story O(K), and each turn starts threads, so both need tokens enough."""
    worthwhile = min(max(2, tokens / (16 * max(stories, 1))), tokens / THREADED_TOKENS)
    return max(parts for parts in (1, 2, 4, 8) if parts <= max(1, worthwhile))


def _tasks(stories: int) -> list[tuple[int, int]]:
    return list(pairwise([*range(0, stories, STORIES_PER_TASK), stories]))


def _tokens(counts: csr_array) -> Tokens:
    words = np.repeat(counts.indices.astype(np.uint32), counts.data)
    starts = offsets(counts.data)[counts.indptr]
    return Tokens(starts, words, np.full(len(words), UNASSIGNED, np.uint16))


def _word_lists(word_topics: csr_array, more_tokens: np.ndarray | int) -> WordLists:
    lengths = np.diff(word_topics.indptr).astype(np.int64)
    room = np.minimum(lengths + more_tokens, word_topics.shape[1]) + 1
    starts = offsets(room)[:-1]
    places = np.repeat(starts - word_topics.indptr[:-1], lengths) + np.arange(word_topics.nnz)
    topics, counts = np.zeros(room.sum(), np.uint16), np.zeros(room.sum(), np.int32)
    topics[places], counts[places] = word_topics.indices, word_topics.data
    return WordLists(starts.astype(np.uint64), (starts + lengths).astype(np.uint64), topics, counts)
