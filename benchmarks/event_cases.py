"""Corpora as the default detector sees them, and the examples that their labels give of its judgements.

Labelled corpora have an event for every story, but no one-off stories and no routine ones. So each is also thinned at
random, and two real streams take part through their answer keys, their company notices and benchmarks/pairs.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from common import ingested, rows
from keyed import fit_odds, stacked
from scipy.sparse import csr_array

from storygraph.events.blend.judging import Observer
from storygraph.events.blend.neighbours import Links, Neighbours
from storygraph.events.blend.novelty import Evidence
from storygraph.events.blend.online import candidate_signals
from storygraph.events.blend.profiles import Profiles
from storygraph.events.blend.retrospective import Found, find_events
from storygraph.events.evaluation import b_cubed, det_curve, first_stories
from storygraph.model.arrays import best_of_each, numbered, positions, rank_in_group
from storygraph.model.fitted import Signals, Weights
from storygraph.model.settings import Settings
from storygraph.workspace.stages import counts
from storygraph.workspace.stages.batch import Batch

STREAMS = ("reuters", "politics")
SAMPLE = 50_000  # light examples are sampled, so that a fit has about this many at most
VERSION_SHARE = 0.3  # how much a changed version counts, beside the corpus as it is
PAIR_WEIGHT, NOTICE_WEIGHT = 4, 0.1  # beside 1 for each story that a labelled merge moves
FAR_DAYS, FAR_WEIGHT = 30, 0.3  # in a stream, groups further apart are taken to be different events
NOTICE = re.compile(r"\b(QTR|QTLY|QUARTERLY|DIVIDEND|PAYOUT|NAMES|SPLIT|EUROBOND|DEBENTURES|OFFERING|REPURCHASE)\b")
TWO_PARTIES = re.compile(r"<|acqui|merge|tender|takeover|stake|bid", re.IGNORECASE)


class Examples(NamedTuple):
    signals: Signals
    answers: np.ndarray  # how far the answer is yes
    weight: np.ndarray

    @classmethod
    def joined(cls, parts: list["Examples"]) -> "Examples":
        signals, answers, weight = zip(*parts)
        return cls(stacked(list(signals)), np.concatenate(answers), np.concatenate(weight))

    @classmethod
    def chosen(cls, signals: Signals, places: np.ndarray, answers: np.ndarray, weight: Any) -> "Examples":
        return cls({name: values[places] for name, values in signals.items()}, answers, np.ones(len(places)) * weight)

    def worth(self, total: float) -> "Examples":
        return self._replace(weight=self.weight * total / self.weight.sum())

    def fitted(self, like: Weights, slack: float) -> Weights:
        """Logistic regression on the signals that `like` has. An example counts as a yes and as a no, in its shares."""
        share = self.weight / self.weight.sum()
        kept = np.random.default_rng(0).random(len(share)) < share * SAMPLE
        twice = {name: np.tile(self.signals[name][kept].astype(float), 2) for name in like if name != "bias"}
        yes, weight = np.clip(self.answers[kept].astype(float), 0, 1), np.maximum(share[kept], 1 / SAMPLE)
        return fit_odds(twice, np.repeat([1, 0], len(yes)), np.append(weight * yes, weight * (1 - yes)), slack)


class Case:
    """One version of a corpus, after `ingest` and counting. A story without an `event` is unlabelled."""

    def __init__(self, stories: list[dict[str, Any]], pairs: list[list[str]], share: float = 1, runs: int = 1) -> None:
        with ingested(stories) as graph, graph.reading() as snapshot:
            scratch, every = snapshot.scratch(), np.arange(snapshot.header.totals.stories)
            batch = Batch(scratch.window(scratch.all_stories(), tokens=True), Settings(), every, every, is_refit=True)
            counts.update(scratch, batch)
            corpus, analysis = batch.corpus, batch.analysis
            self.profiles, self.causal = (Profiles.of(corpus, analysis, causal) for causal in (False, True))
            self.original = np.where(corpus.copy_of < 0, np.arange(len(corpus)), corpus.copy_of)
            by_id, row_of = {story["id"]: story for story in stories}, dict(zip(corpus.ids, self.original.tolist()))
        self.originals, self.share, self.runs = np.unique(self.original), share, runs
        self.labels, self.companies = (_numbered([by_id[i].get(key) for i in row_of]) for key in ("event", "company"))
        held = [(row_of[a], row_of[b], int(same)) for a, b, same in pairs if a in row_of and b in row_of]
        self.pairs = np.array(held, int).reshape(-1, 3)

    def run(self, weights: dict[str, Weights], bar: float = 0, observe: Observer | None = None) -> Found:
        event = np.zeros(len(self.profiles), int)
        for new in np.array_split(self.originals, self.runs):
            so_far = np.arange(new[-1] + 1 if new[-1] < self.originals[-1] else len(event))
            found = find_events(self.profiles.take(so_far), new, event[so_far], weights, bar, observe)
            event[new] = np.where(event[found.group[new]] > 0, event[found.group[new]], found.group[new] + 1)
        return found

    def merges(self, weights: dict[str, Weights], bar: float) -> dict[str, Examples]:
        """By rule: each group's best pair whenever it is judged, and how far the two really are one event."""
        seen = defaultdict(list)

        def observe(rule: str, rows: np.ndarray, group: np.ndarray, links: Links, signals: Signals, odds: Any) -> None:
            best = best_of_each(links.other, odds)
            seen[rule].append(Examples.chosen(signals, *agreement(self.labels[rows], group, links, best)))
            if len(self.pairs):
                places, same, weight = agreement(self.companies[rows], group, links, best)
                seen[rule].append(
                    Examples.chosen(signals, *(a[same == 0] for a in (places, same, NOTICE_WEIGHT * weight)))
                )
                day = np.bincount(group, self.profiles.stories.days[rows]) / (sizes := np.bincount(group))
                far = best[np.abs(day[links.one[best]] - day[links.other[best]]) > FAR_DAYS]
                seen[rule].append(Examples.chosen(signals, far, 0 * far, FAR_WEIGHT * sizes[links.other[far]]))
                group_of = np.append(group, -1)[positions(np.arange(len(self.profiles)), rows)]
                seen[rule].append(Examples.chosen(signals, *self._labelled_pairs(group_of, links), PAIR_WEIGHT))

        self.run(weights, bar, observe)
        examples = {rule: Examples.joined(parts) for rule, parts in seen.items()}
        total = sum(part.weight.sum() for part in examples.values())
        return {rule: part._replace(weight=part.weight * self.share / total) for rule, part in examples.items()}

    def firsts(self, found: Found) -> Examples:
        """First and later stories count equally."""
        first = first_stories(self.labels[self.originals])
        return Examples(self._evidence(found).signals, first, 1 / np.bincount(first)[first.astype(int)]).worth(
            self.share
        )

    def online_pairs(self) -> Examples:
        """Each story with each of its two most similar earlier stories, or in a stream the labelled pairs."""
        links, signals = candidate_signals(self.causal, self.originals)
        if len(self.pairs):
            places, same = self._labelled_pairs(np.arange(len(self.causal)), links)
        else:
            places = np.flatnonzero(rank_in_group(links.one) < 2)
            same = self.labels[links.one[places]] == self.labels[links.other[places]]
        return Examples.chosen(signals, places, same, 1).worth(self.share)

    def cost(self, found: Found, novelty: Weights) -> float:
        """The least detection cost."""
        new = np.zeros(len(self.profiles))
        new[self.originals] = self._evidence(found).novelty(novelty)
        return min(errors.cost for errors in det_curve(new, first_stories(self.labels)))

    def f1(self, found: Found) -> float:
        return b_cubed(found.group[self.original][self.labels >= 0], self.labels[self.labels >= 0]).f1

    def _evidence(self, found: Found) -> Evidence:
        neighbours = found.neighbours if self.runs == 1 else Neighbours.of(self.profiles, self.originals)
        return Evidence.of(self.profiles, found, neighbours)

    def _labelled_pairs(self, group: np.ndarray, links: Links) -> tuple[np.ndarray, np.ndarray]:
        """The links that a labelled pair of stories spans, and its label."""
        ends = np.sort(group[self.pairs[:, :2]]), np.sort(np.column_stack([links.one, links.other]))
        places = positions(*(pairs @ [len(group) + 1, 1] for pairs in ends))
        return places[places >= 0], self.pairs[places >= 0, 2]


def versions(folder: Path, name: str) -> Iterator[Case]:
    """A corpus as it is, then with less to go on."""
    stories, pairs = rows(folder / f"{name}.jsonl.gz"), []
    if name in STREAMS:
        stories = _keyed(stories, json.loads((folder / f"{name}.key.json").read_text()))
        pairs = [line.split() for line in (Path(__file__).parent / "pairs" / f"{name}.tsv").read_text().splitlines()]
    yield Case(stories, pairs)
    if name == "dense":  # `registry` is its thinned version
        return
    if any(story["text"] and story["title"] for story in stories):
        yield Case([story | {"text": ""} for story in stories if story["title"]], pairs, VERSION_SHARE)
    if name in STREAMS:
        return
    yield Case(stories, pairs, VERSION_SHARE, runs=20)
    if any(story["text"] and story.get("published") for story in stories):
        yield Case([story | {"published": None} for story in stories], pairs, VERSION_SHARE)
    labels, random = _numbered([story["event"] for story in stories]), np.random.default_rng(0)
    sizes = np.bincount(labels)
    shares = np.exp(random.uniform(np.log(0.7), np.log(1.5 * np.minimum(sizes, 60)))) / sizes
    is_kept = random.random(len(labels)) < shares[labels]
    for most in (len(sizes), 15):
        chosen = is_kept & (random.permutation(len(sizes))[labels] < most)
        yield Case([story for story, kept in zip(stories, chosen) if kept], pairs, VERSION_SHARE)


def _keyed(stories: list[dict[str, Any]], key: dict[str, Any]) -> list[dict[str, Any]]:
    """A moment's stories are one event. Two companies' notices, which name no other party, are two."""
    moments = [moment for storyline in key["storylines"] for moment in storyline["moments"]]
    event = {i: m["what"] for field in ("previews", "around", "reports") for m in moments for i in m.get(field, [])}

    def company(title: str, text: str) -> str | None:
        is_notice = NOTICE.search(title) or (title.count("<") == 1 and not TWO_PARTIES.search(text))
        return title.replace("<", "").split()[0] if is_notice and not title.startswith("CORRECT") else None

    return [
        story | {"event": event.get(story["id"]), "company": company(story["title"], story["text"])}
        for story in stories
    ]


def _numbered(labels: list[Any]) -> np.ndarray:
    """None is -1."""
    return numbered([None, *labels])[1:] - 1


def agreement(labels: np.ndarray, group: np.ndarray, links: Links, places: np.ndarray) -> tuple[np.ndarray, ...]:
    """Those of the places where both groups have labels enough, the cosine of their labels, and the fewer labels."""
    is_labelled = labels >= 0
    labelled = np.bincount(group, is_labelled)
    is_enough = labelled >= 0.3 * np.bincount(group)
    places = places[is_enough[links.one[places]] & is_enough[links.other[places]]]
    mix = csr_array((is_labelled.astype(float), (group, np.maximum(labels, 0))))
    one, other, squares = links.one[places], links.other[places], (mix * mix).sum(axis=1)
    same = (mix[one] * mix[other]).sum(axis=1) / np.sqrt(squares[one] * squares[other])
    return places, same, np.minimum(labelled[one], labelled[other])
