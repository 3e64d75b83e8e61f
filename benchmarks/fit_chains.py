"""Fit the weights that `connect` uses, and show how they do on an archive that they have not seen.

Usage: python benchmarks/fit_chains.py CORPORA_FOLDER [STORES_FOLDER] [--save]      (see chain_questions.py)
Needs: scikit-learn
"""

import json
import sys
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from chain_questions import Archive, Question, archives
from keyed import fit_choice, fit_odds, stacked

from storygraph.chains.links import Links
from storygraph.chains.route import Route, link_costs
from storygraph.chains.verdict import TIED
from storygraph.model.chain import NoChain
from storygraph.model.fitted import Signals, Weights
from storygraph.workspace.chaining.ends import pairs
from storygraph.workspace.chaining.gathering import links_among
from storygraph.workspace.chaining.legs import Legs
from storygraph.workspace.chaining.planning import on_offer
from storygraph.workspace.finding.candidates import candidates

# The weight of each kind of pair. Real links across storylines are few, and matter.
PAIRS = {"related": 0.7, "kindred": 0.7, "across": 6, "unrelated": 3, "strangers": 0.5}
MINOR = 0.7  # the worth of a moment that a key does not call major
LONGEST_STEP = 0.43  # of the span, on average, as in the editors' own timelines
COSTS = {  # the values that are tried, starting from the middle one
    "price": [0.05, 0.06, 0.075],
    "long gap": [0.6, 0.9, 1.3],
    "crowding": [0.1, 0.25, 0.4],
    "repeat": [1, 2, 4],
    "doubt": [0.03, 0.1, 0.3],
}


class Examples(NamedTuple):
    signals: Signals
    truth: np.ndarray  # from 0 to 1
    weight: np.ndarray


def tie_examples(archive: Archive, legs: Legs) -> Examples:
    asked = [(kind, question) for kind in PAIRS for question in getattr(archive, kind)]
    signals = stacked([legs(question.start, question.goal).tie_signals for _, question in asked])
    kinds = [kind for kind, _ in asked]
    return Examples(
        signals, np.isin(kinds, ["related", "kindred", "across"]), np.array([PAIRS[kind] for kind in kinds])
    )


def step_examples(archive: Archive, legs: Legs) -> Examples:
    """A moment's worth is shared among the candidates that tell of it, since a chain needs only one of them."""
    signals, truth = [], []
    for question in archive.related:
        leg = legs(question.start, question.goal)
        if len(hits := question.hits(leg.around.corpus.numbers[leg.around.candidates].tolist())):
            signals.append(leg.step_signals)
            truth.append(
                (hits * np.where(question.major, 1, MINOR) / np.maximum(hits.sum(axis=0), 1) ** 0.6).max(axis=1)
            )
    worth = np.concatenate(truth)
    return Examples(stacked(signals), worth, np.full(len(worth), (300 if archive.is_keyed else 200) / worth.sum()))


def link_examples(archive: Archive, legs: Legs) -> Examples:
    """Neighbours in a known chain, against reports from different storylines that a concept holds all the same."""
    stories = list(archive.line_of)
    links, line = links_among(archive.snapshot, np.array(stories), {}), np.array(list(archive.line_of.values()))
    is_real = np.zeros(links.in_concept.shape, bool)
    for one, other in {pair for known in archive.lines for pair in pairwise(known)}:
        is_real[stories.index(one), stories.index(other)] = True
    kept = links.in_concept & (is_real | np.triu(line != line[:, None]))
    truth = is_real[kept]
    weight = np.where(truth, 75 / truth.sum(), 25 / max((~truth).sum(), 25))
    return Examples({name: table[kept] for name, table in links.signals.items()}, truth, weight)


def fit_ends(keyed: list[Archive]) -> Weights:
    """Of all the pairs of readings of two wordings, those in which both stories tell of the moment meant."""
    signals, asked, is_right = [], [], []
    for archive, question in ((each, question) for each in keyed for question in each.related):
        for wordings in question.words:
            start, goal = (candidates(archive.snapshot, words) for words in wordings)
            if len((found := pairs(archive.snapshot, start, goal)).starts):
                first, last = start.numbers[found.starts], goal.numbers[found.goals]
                signals.append(found.signals)
                asked.append(np.full(len(first), len(asked)))
                is_right.append(np.isin(first, list(question.ends[0])) & np.isin(last, list(question.ends[1])))
    return fit_choice(stacked(signals), np.concatenate(asked), np.concatenate(is_right).astype(float))


def fit(parts: list[Examples]) -> Weights:
    signals = stacked([part.signals for part in parts] * 2)
    truth, weight = (np.concatenate([part[field] for part in parts]) for field in (1, 2))
    return fit_odds(
        signals, np.arange(2 * len(truth)) < len(truth), np.append(weight * truth, weight * (1.0 - truth)), 1
    )


def router(archive: Archive, legs: Legs) -> Callable[..., np.ndarray]:
    """From the values of COSTS to the mean mark, number of middle steps and longest step."""
    offers: list[tuple[Question, np.ndarray, np.ndarray, Links]] = []
    for question in archive.related:
        try:
            stories, worth = on_offer(legs, [question.start, question.goal], set())
        except NoChain:
            continue
        offers.append((question, stories, worth, links_among(archive.snapshot, stories, legs.weights["link"])))

    @cache
    def marks(price: float, *costs: float) -> np.ndarray:
        found = [[0, 0, 1]] * (len(archive.related) - len(offers))
        for question, stories, worth, links in offers:
            is_stop = np.isin(stories, [question.start, question.goal])
            route = Route(worth, is_stop, links.in_concept, link_costs(links, dict(zip(list(COSTS)[1:], costs))), price)
            chain = stories[route.cheapest()].tolist()
            found.append([archive.mark(question, chain), len(chain) - 2, archive.longest_step(chain)])
        return np.mean(found, axis=0)

    return marks


def fit_costs(routers: list[tuple[Archive, Callable[..., np.ndarray]]]) -> list[float]:
    """One pass over the costs, changing one only for a clear gain."""

    def merit(values: list[float]) -> float:
        results = [(archive, *marks(*values)) for archive, marks in routers]
        return np.mean(
            [mark - (0 if each.is_keyed else max(step - LONGEST_STEP, 0) * 2) for each, mark, _, step in results]
        )

    best = [values[len(values) // 2] for values in COSTS.values()]
    for place, values in enumerate(COSTS.values()):
        trial = max(([*best[:place], value, *best[place + 1 :]] for value in values), key=merit)
        best = trial if merit(trial) > merit(best) + 0.012 else best
    return best


def without(archive: Archive, by_name: dict[str, Any]) -> list[Any]:
    return [value for name, value in by_name.items() if name != archive.name]


def main() -> None:
    with archives(*(Path(argument) for argument in sys.argv[1:] if argument != "--save")) as found:
        legs, told = {archive.name: Legs(archive.snapshot) for archive in found}, [a for a in found if a.related]
        makers = {"tie": (tie_examples, found), "step": (step_examples, told), "link": (link_examples, told)}
        examples = {part: {a.name: make(a, legs[a.name]) for a in some} for part, (make, some) in makers.items()}
        for archive in found:
            legs[archive.name].weights |= {part: fit(without(archive, each)) for part, each in examples.items()}
        routers = {archive.name: (archive, router(archive, legs[archive.name])) for archive in told}
        print(f"{'left out':12}", *(f"{kind:>9}" for kind in [*PAIRS, "mark", "middles", "longest"]))
        for archive in found:
            tied = ([legs[archive.name](q.start, q.goal).tie >= TIED for q in getattr(archive, kind)] for kind in PAIRS)
            marks = routers[archive.name][1](*fit_costs(without(archive, routers))) if archive.related else []
            print(
                f"{archive.name:12}",
                *(f"{np.mean(some):9.2f}" if np.size(some) else " " * 9 for some in [*tied, *marks]),
            )
        price, *costs = fit_costs(list(routers.values()))
        weights = {part: fit(list(each.values())) for part, each in examples.items()}
        weights |= {"route": dict(zip(list(COSTS)[1:], costs)), "length": {"price": price}, "ends": fit_ends(told)}
    print(*(f"{name}: {fitted}" for name, fitted in weights.items()), sep="\n")
    if "--save" in sys.argv:
        Path(str(files("storygraph.chains") / "weights.json")).write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
