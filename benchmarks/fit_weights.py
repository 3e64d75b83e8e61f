"""Fit the default detector's weights, and score them on corpora that they were not fitted on.

Usage: python benchmarks/fit_weights.py CORPORA_FOLDER [--write]

Five corpora have an event for every story. They hold no one-off stories and no routine ones, so each is also thinned
at random, and two real streams take part through the pairs in benchmarks/pairs. Merges depend on the weights, so the
examples are gathered by running the detector, fitting, and running it again. --write replaces weights.json.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from common import corpus_of, rows
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from storygraph.events import blend
from storygraph.events.blend.online import candidate_signals
from storygraph.events.blend.profiles import Profiles
from storygraph.events.blend.retrospective import Found, find_events
from storygraph.events.blend.signals import Signals, Weights, fitted_weights
from storygraph.events.detection import analyse
from storygraph.events.evaluation import b_cubed, det_curve, first_stories
from storygraph.model.settings import Settings

LABELLED = ("ecbplus", "shootings", "basil", "headlines", "googlenews")
STREAMS = ("reuters", "politics")
BARS = (-1.0, 0.0)  # the low bar shows the fit some merges that go too far
Examples = tuple[Signals, np.ndarray, np.ndarray]  # signals, the share of "yes", and weight


@dataclass
class Case:
    """One version of a corpus."""

    stories: list[dict[str, Any]]
    pairs: list[list[str]] = field(default_factory=list)
    importance: float = 1.0

    def __post_init__(self) -> None:
        self.corpus = corpus = corpus_of(self.stories)
        self.profiles = Profiles.of(corpus, analyse(corpus, Settings()), causal=False)
        self.originals = np.flatnonzero(corpus.copy_of < 0)
        event = {story["id"]: story.get("event", "") for story in self.stories}
        self.labels = np.unique([event[story_id] for story_id in corpus.ids], return_inverse=True)[1]
        self.place = np.searchsorted(self.originals, np.where(corpus.copy_of < 0, range(len(corpus)), corpus.copy_of))
        held = [pair for pair in self.pairs if pair[0] in event and pair[1] in event]
        self.judged = np.array([(corpus.row_of[a], corpus.row_of[b], int(same)) for a, b, same in held]).reshape(-1, 3)

    def run(self, weights: Weights, bar: float = 0, observe: Any = None) -> Found:
        return find_events(self.profiles, self.originals, np.zeros(len(self.corpus), int), weights, bar, observe)

    def merges(self, weights: Weights, bar: float) -> Examples:
        """Each group's best pair in each round, and how far its two groups really are one event."""
        seen: list[Examples] = []

        def observe(group: np.ndarray, one: np.ndarray, other: np.ndarray, signals: Signals, odds: np.ndarray) -> None:
            order, sizes = np.argsort(-odds), np.bincount(group)
            best = np.unique(order[np.unique(np.column_stack([one, other])[order], return_index=True)[1] // 2])
            if self.pairs:
                ends = np.sort(group[self.place[self.judged[:, :2]]]) @ [len(sizes), 1]
                keys = np.sort(np.column_stack([one, other])[best]) @ [len(sizes), 1]
                hit = np.isin(ends, keys)
                best, same, weight = (
                    best[np.argsort(keys)][np.searchsorted(np.sort(keys), ends[hit])],
                    self.judged[hit, 2],
                    np.ones(hit.sum()),
                )
            else:
                mix = csr_array((np.ones(len(group)), (group, self.labels[self.originals])))
                squares = (mix * mix).sum(axis=1)
                same = (mix[one[best]] * mix[other[best]]).sum(axis=1) / np.sqrt(
                    squares[one[best]] * squares[other[best]]
                )
                weight = np.sqrt(sizes[other[best]])
            seen.append(({name: values[best] for name, values in signals.items()}, same, weight))

        self.run(weights, bar, observe)
        return self._weighted(joined(seen))

    def firsts(self, weights: Weights) -> Examples:
        """First and later stories count equally."""
        first = first_stories(self.labels[self.originals])
        return self._weighted((self.run(weights).signals, first, 1 / np.bincount(first)[first.astype(int)]))

    def online_pairs(self) -> Examples:
        """Each story with each of its two most similar earlier stories."""
        profiles = Profiles.of(self.corpus, analyse(self.corpus, Settings(online=True)), causal=True)
        later = np.unique(self.judged[:, 1]) if self.pairs else self.originals
        candidates, signals = candidate_signals(profiles, later)
        same, usable = (
            self.labels[candidates] == self.labels[later, None],
            (candidates >= 0) & (np.arange(candidates.shape[1]) < 2),
        )
        if self.pairs:
            known = {(a, b): answer for a, b, answer in self.judged.tolist()}
            same = np.array(
                [[known.get((a, b), -1) for a in earlier] for b, earlier in zip(later, candidates.tolist())]
            )
            usable = same >= 0
        return self._weighted(
            ({name: values[usable] for name, values in signals.items()}, same[usable], np.ones(usable.sum()))
        )

    def scores(self, merging: Weights, novelty: Weights) -> tuple[float, float]:
        """The least detection cost, and B-cubed F1."""
        found = self.run(merging)
        new = found.novelty(novelty)[self.place] * (self.corpus.copy_of < 0)
        cost = min(errors.cost for errors in det_curve(new, first_stories(self.labels)))
        return cost, b_cubed(found.group[self.place], self.labels).f1

    def _weighted(self, examples: Examples) -> Examples:
        signals, answers, weight = examples
        return signals, answers, weight * self.importance / weight.sum()


def versions(folder: Path, name: str) -> Iterator[Case]:
    """A corpus as it is, then with less to go on."""
    stories = rows(folder / f"{name}.jsonl.gz")
    listed = Path(__file__).parent / "pairs" / f"{name}.tsv"
    pairs = [line.split() for line in listed.read_text().splitlines()] if name in STREAMS else []
    yield Case(stories, pairs, importance=2)
    if any(story["text"] and story["title"] for story in stories):
        yield Case([story | {"text": ""} for story in stories if story["title"]], pairs, importance=2 if pairs else 1)
    if name in STREAMS:
        return
    if any(story["text"] and story.get("published") for story in stories):
        yield Case([story | {"published": None} for story in stories])
    labels = np.unique([story["event"] for story in stories], return_inverse=True)[1]
    for seed in range(2):
        random, sizes = np.random.default_rng(seed), np.bincount(labels)
        share = np.exp(random.uniform(np.log(0.7), np.log(1.5 * sizes))) / sizes
        yield Case([story for story, kept in zip(stories, random.random(len(labels)) < share[labels]) if kept])


def joined(parts: list[Examples]) -> Examples:
    signals = {name: np.concatenate([part[0][name] for part in parts]) for name in parts[0][0]}
    return signals, np.concatenate([part[1] for part in parts]), np.concatenate([part[2] for part in parts])


def fit(by_corpus: dict[str, list[Examples]], without: str = "") -> Weights:
    """Logistic regression in which every corpus counts the same."""
    parts = [joined(examples) for name, examples in by_corpus.items() if name != without]
    signals, yes, weight = joined([(signals, yes, weight / weight.sum()) for signals, yes, weight in parts])
    table, yes = np.column_stack(list(signals.values())), np.clip(yes.astype(float), 0, 1)
    scale = table.std(axis=0)
    model = LogisticRegression(C=1000 / len(parts), solver="newton-cholesky")
    model.fit(
        np.vstack([table, table]) / scale, np.repeat([1, 0], len(yes)), np.append(weight * yes, weight * (1 - yes))
    )
    values = [*model.coef_[0] / scale, model.intercept_[0]]
    return {name: round(float(value), 2) for name, value in zip([*signals, "bias"], values)}


def main() -> None:
    cases = {name: list(versions(Path(sys.argv[1]), name)) for name in LABELLED + STREAMS}
    merging, merges = fitted_weights()["merging"], {name: [] for name in cases}
    for bar in BARS:
        for name, family in cases.items():
            merges[name] += [case.merges(merging, bar) for case in family]
        merging = fit(merges)

    def fit_novelty(merging: Weights, without: str = "") -> Weights:
        return fit({name: [case.firsts(merging) for case in cases[name]] for name in LABELLED if name != without})

    novelty = fit_novelty(merging)
    online = fit({name: [case.online_pairs() for case in family[:2]] for name, family in cases.items()})
    weights = json.dumps({"merging": merging, "novelty": novelty, "online": online}, indent=2)
    print(weights)
    print(f"{'cost / F1':12}{'fitted on all':>16}{'left out':>16}")
    table = []
    for name in LABELLED:
        others = fit(merges, without=name)
        table.append(
            [*cases[name][0].scores(merging, novelty), *cases[name][0].scores(others, fit_novelty(others, name))]
        )
    for name, row in zip([*LABELLED, "mean"], [*table, np.mean(table, axis=0)]):
        print("{:12}{:10.3f}/{:.3f}{:10.3f}/{:.3f}".format(name, *row))
    if "--write" in sys.argv:
        (Path(blend.__file__).parent / "weights.json").write_text(weights + "\n")


if __name__ == "__main__":
    main()
