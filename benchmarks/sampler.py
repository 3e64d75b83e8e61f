"""The LDA sampler beside tomotopy, on the same tokens, priors and number of threads.

Usage: python benchmarks/sampler.py CORPUS.jsonl.gz
Needs: tomotopy. Set NUMBA_NUM_THREADS=1 for one thread.

A tenth of each story's words is held out. Both figures are log-likelihoods per token, so higher is better: the joint
one is of the training words and their topics, and the held-out one is of the other words under eq. 9.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tomotopy
from common import analysed, rows
from scipy.sparse import csr_array
from scipy.special import gammaln

from storygraph.events.gibbs import BETA, PRIOR_TOKENS
from storygraph.events.topics import fit_topics, topical_association
from storygraph.model.settings import Settings
from storygraph.model.sparse import entry_rows, select
from storygraph.threads import THREADS

TARGETS = {100: 2.5, 300: 4.0}  # times as fast, by number of topics
STEP, MOST_SWEEPS = 10, 300  # of the peer

Tables = tuple[np.ndarray, np.ndarray]


def likelihoods(tables: Tables, held_out: csr_array) -> np.ndarray:
    """The joint and the held-out log-likelihood."""
    story_topics, word_topics = tables

    def dirichlet(table: np.ndarray, prior: float) -> float:
        whole = prior * table.shape[1]
        cells = gammaln(table[table > 0] + prior) - gammaln(prior)
        return cells.sum() - (gammaln(table.sum(axis=1) + whole) - gammaln(whole)).sum()

    joint = dirichlet(story_topics, PRIOR_TOKENS / story_topics.shape[1]) + dirichlet(word_topics.T, BETA)
    chances = topical_association(held_out, story_topics, word_topics, word_topics.sum(axis=0), len(word_topics))
    return np.array([joint / story_topics.sum(), np.average(np.log(chances), weights=held_out.data)])


def peer(counts: csr_array, topics: int) -> Iterator[tuple[int, float, Tables]]:
    """Every few sweeps: the sweeps and seconds so far, and the counts. Loading the stories is not timed."""
    model = tomotopy.LDAModel(k=topics, alpha=PRIOR_TOKENS / topics, eta=BETA, seed=1)
    model.optim_interval = 0
    stories, words = np.repeat(entry_rows(counts), counts.data), np.repeat(counts.indices, counts.data)
    for story in np.split(words, np.flatnonzero(np.diff(stories)) + 1):
        model.add_doc(list(map(str, story)))
    taken = 0.0
    for sweeps in range(STEP, MOST_SWEEPS + 1, STEP):
        start = time.perf_counter()
        model.train(STEP, workers=THREADS)
        taken += time.perf_counter() - start
        assigned, ones = np.concatenate([story.topics for story in model.docs]), np.ones(len(words), np.int32)
        by_story = csr_array((ones, (stories, assigned)), (counts.shape[0], topics))
        by_word = csr_array((ones, (words, assigned)), (counts.shape[1], topics))
        yield sweeps, taken, (by_story.toarray(), by_word.toarray())


def compare(training: csr_array, held_out: csr_array, topics: int) -> None:
    start = time.perf_counter()
    tables = fit_topics(training, topics, Settings.sweeps)
    ours, reached = time.perf_counter() - start, likelihoods(tables, held_out)

    def report(name: str, sweeps: int, taken: float, found: np.ndarray, note: str = "") -> None:
        figures = (
            f"{sweeps:3} sweeps {taken:6.2f} s {taken / ours:5.1f}x  joint {found[0]:.3f}  held out {found[1]:.3f}"
        )
        print(f"  {name:10} {figures}  {note}", flush=True)

    print(f"{topics} topics (target {TARGETS[topics]}x at equal likelihood)")
    report("storygraph", Settings.sweeps, ours, reached)
    behind = {"equal joint likelihood": 0, "equal held-out likelihood": 1}
    for sweeps, taken, tables in peer(training, topics):
        found = likelihoods(tables, held_out)
        caught_up = [note for note, which in behind.items() if found[which] >= reached[which]]
        behind = {note: which for note, which in behind.items() if note not in caught_up}
        notes = ["equal sweeps"] * (sweeps == Settings.sweeps) + caught_up
        notes += ["still behind"] * (bool(behind) and sweeps == MOST_SWEEPS)
        if notes:
            report("tomotopy", sweeps, taken, found, ", ".join(notes))
        if not behind and sweeps >= Settings.sweeps:
            break


def main(path: Path) -> None:
    with analysed(rows(path), Settings()) as window:
        counts = window.analysis.counts
    held = np.random.default_rng(0).random(counts.nnz) < 0.1
    known = np.unique(counts.indices[~held])  # the peer knows only the training words
    training, held_out = (select(counts, part)[:, known] for part in (~held, held))
    print(f"{counts.shape[0]:,} stories, {training.sum():,} tokens, {len(known):,} terms, {THREADS} threads")
    fit_topics(training[:10], 2, 1)  # compile
    for topics in TARGETS:
        compare(training, held_out, topics)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
