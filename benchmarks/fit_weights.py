"""Fit the default detector's weights, and score them on corpora that they were not fitted on.

Usage: python benchmarks/fit_weights.py CORPORA_FOLDER [--write]

Merges depend on the weights, so the examples are gathered by running the detector, fitting, and running it again.
--write replaces weights.json, which also says which signals each rule uses.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from event_cases import STREAMS, Case, Examples, versions

from storygraph.events import blend
from storygraph.model.fitted import Weights, fitted_weights

# How much each corpus counts. Real streams count most, and the easy, the stemmed and the small least.
IMPORTANCE = {"ecbplus": 1, "shootings": 1.5, "basil": 0.5, "headlines": 1, "registry": 2, "dense": 1.5}
IMPORTANCE |= {"googlenews": 0.5, "vietnamese": 1, "politics": 3, "reuters": 2}
RULES = ("same day", "later")
BARS = (-0.3, 0)  # the low bar shows the fit some merges that go too far

ByCorpus = dict[str, list[Examples]]


def fit(examples: ByCorpus, like: Weights, without: str = "") -> Weights:
    parts = [
        part._replace(weight=part.weight * IMPORTANCE[name])
        for name in examples
        if name != without
        for part in examples[name]
    ]
    return Examples.joined(parts).fitted(like, slack=1e6)


def fit_merging(cases: dict[str, list[Case]], weights: dict[str, Weights]) -> dict[str, ByCorpus]:
    """Update the weights of the rules, and return each rule's examples."""
    merges = {rule: defaultdict(list) for rule in RULES}
    for bar in BARS:
        for name, family in cases.items():
            for case in family:
                for rule, examples in case.merges(weights, bar).items():
                    merges[rule][name].append(examples)
        weights |= {rule: fit(merges[rule], weights[rule]) for rule in RULES}
    return merges


def main() -> None:
    cases = {name: list(versions(Path(sys.argv[1]), name)) for name in IMPORTANCE}
    weights = dict(fitted_weights(blend.__name__))
    merges = fit_merging(cases, weights)
    firsts = {
        name: [case.firsts(case.run(weights)) for case in cases[name] if case.runs == 1]
        for name in cases
        if name not in STREAMS
    }
    online = {name: [case.online_pairs() for case in family[:2]] for name, family in cases.items()}
    weights |= {"novelty": fit(firsts, weights["novelty"]), "online": fit(online, weights["online"])}
    print(text := json.dumps(weights, indent=2))
    if "--write" in sys.argv:
        (Path(blend.__file__).parent / "weights.json").write_text(text + "\n")

    print(f"{'cost / F1':12}{'fitted on all':>16}{'left out':>16}")
    for name, (case, *_) in cases.items():
        others = {rule: fit(merges[rule], weights[rule], name) for rule in RULES}
        cells = []
        for chosen in (weights, others | {"novelty": fit(firsts, weights["novelty"], name)}):
            found = case.run(chosen)
            cells += [np.nan if name in STREAMS else case.cost(found, chosen["novelty"]), case.f1(found)]
        print("{:12}{:10.3f}/{:.3f}{:10.3f}/{:.3f}".format(name, *cells))


if __name__ == "__main__":
    main()
