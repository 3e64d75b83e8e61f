"""Archives that have an answer key, as analysed stores, and the two kinds of fit that are made on them.

A corpus NAME.jsonl.gz has its key in NAME.key.json: `storylines`, each with `moments`, and `absent`, a list of words
for things that it does not report. A moment has two wordings (`what` and `also`) and the ids of its `reports`, its
`previews`, and the comment and reaction `around` it.
"""

import argparse
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

import numpy as np
from common import rows, visible, write
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

import storygraph
from storygraph.model.fitted import Signals, Weights, fitted_weights
from storygraph.store.snapshot import Snapshot


@dataclass
class Archive:
    name: str
    stories: list[dict[str, Any]]
    moments: list[dict[str, Any]]
    absent: list[str]
    snapshot: Snapshot  # changes to it stay in memory

    def numbers(self, field: str) -> np.ndarray:
        """The stories that any moment lists in this field."""
        return np.unique(self.snapshot.numbers_of([i for moment in self.moments for i in moment[field]]))


@contextmanager
def archives(corpora: Path, stores: Path | None = None) -> Iterator[list[Archive]]:
    """The stores are built in `stores` unless they are there already, or else in a temporary folder."""
    with ExitStack() as stack:
        folder, found = stores or Path(stack.enter_context(TemporaryDirectory())), []
        for path in sorted(corpora.glob("*.key.json")):
            name, key = path.name.removesuffix(".key.json"), json.loads(path.read_text())
            stories, db = rows(corpora / f"{name}.jsonl.gz"), folder / f"{name}.db"
            is_built, graph = db.exists(), stack.enter_context(storygraph.open(db))
            if not is_built:
                graph.ingest(write(visible(stories), folder / f"{name}.jsonl"))
                graph.detect()
            moments = [moment for storyline in key["storylines"] for moment in storyline["moments"]]
            found.append(Archive(name, stories, moments, key["absent"], stack.enter_context(graph.reading()).scratch()))
        yield found


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--stores", type=Path, help="keep the analysed stores here")
    parser.add_argument("--write", action="store_true", help="save the weights in the package")
    return parser.parse_args()


def save_weights(package: ModuleType) -> None:
    """Write the package's `fitted_weights`, as they have been changed in memory."""
    weights = json.dumps(fitted_weights(package.__name__), indent=2)
    (Path(package.__path__[0]) / "weights.json").write_text(weights + "\n")


def stacked(parts: list[Signals]) -> Signals:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def fit_odds(signals: Signals, is_true: np.ndarray, weight: np.ndarray, slack: float = 30) -> Weights:
    """Logistic regression."""
    model = LogisticRegression(C=slack, max_iter=1000).fit(np.column_stack(list(signals.values())), is_true, weight)
    return dict(zip(signals, model.coef_[0].round(2).tolist()), bias=round(float(model.intercept_[0]), 2))


def fit_choice(
    signals: Signals, choice: np.ndarray, worth: np.ndarray, shrink: float = 0.3, weight: np.ndarray | None = None
) -> Weights:
    """Weights under which a softmax over the options of each choice picks one that is worth something.

    `weight` has one value for each choice, in the order of their numbers.
    """
    choice = np.unique(choice, return_inverse=True)[1]
    has_worth = np.bincount(choice, worth) > 0
    kept, counts = has_worth[choice], (np.ones(len(has_worth)) if weight is None else weight)[has_worth]
    table, worth = np.column_stack(list(signals.values())).astype(float)[kept], worth[kept]
    choice = np.unique(choice[kept], return_inverse=True)[1]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, highest = table @ weights, np.full(choice.max() + 1, -np.inf)
        np.maximum.at(highest, choice, scores)
        odds = np.exp(scores - highest[choice]) + 1e-300
        total, right = np.bincount(choice, odds), np.bincount(choice, odds * worth)
        slope = table.T @ (counts[choice] * (odds / total[choice] - odds * worth / right[choice]))
        return counts @ np.log(total / right) + shrink * weights @ weights / 2, slope + shrink * weights

    return dict(zip(signals, minimize(loss, np.zeros(len(signals)), jac=True, method="L-BFGS-B").x.round(2).tolist()))
