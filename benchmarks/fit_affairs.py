"""Fit the weights that tell an affair from a standing subject or a routine series, and measure them.

Usage: python benchmarks/fit_affairs.py CORPORA [--stores FOLDER] [--write]

Each line of affairs.tsv is a thread that was model-labelled from its key words, span and one headline. It is known by
a typical story and its size, and is left out once the code no longer finds a thread like it.
"""

import argparse
import csv
import json
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import rows, visible
from keyed import fit_odds, stacked
from sklearn.metrics import roc_auc_score

import storygraph
from storygraph import storylines
from storygraph.model.arrays import positions
from storygraph.model.fitted import Signals, Weights, log_odds
from storygraph.store.layout.events import EVENT, SIZE
from storygraph.store.snapshot import Snapshot
from storygraph.storylines.affairs import signals
from storygraph.storylines.threads import find_threads
from storygraph.workspace.stages.storylines import profiles

LABELS = Path(__file__).with_name("affairs.tsv")
SIZE_TOLERANCE = 1.5


def examples(snapshot: Snapshot, labels: list[dict[str, str]]) -> Signals:
    """The signals, `affair` and `size` of the labelled threads that are still found, at any level."""
    loaded = profiles.load(snapshot, np.flatnonzero(snapshot[SIZE].all()))
    events = positions(snapshot[EVENT][snapshot.numbers_of(label["story"] for label in labels)], loaded.events)
    affair, size = (np.array([int(label[field]) for label in labels]) for field in ("affair", "size"))
    levels = find_threads(loaded.profiles)
    misfits = np.abs([np.log(np.bincount(t, loaded.profiles.sizes)[t[events]] / size) for t in levels])
    parts = []
    for level, thread in enumerate(levels):
        fits = (misfits.argmin(axis=0) == level) & (misfits[level] < np.log(SIZE_TOLERANCE))
        fits &= np.bincount(thread)[thread[events]] > 1
        found = {name: values[thread[events[fits]]] for name, values in signals(loaded.profiles, thread).items()}
        parts.append(found | {"affair": affair[fits], "size": size[fits]})
    return stacked(parts)


def fit(parts: list[Signals]) -> Weights:
    """A mistake about a large thread is the more visible, so it weighs more."""
    table = stacked(parts)
    affair, weight = table.pop("affair"), np.sqrt(table.pop("size").clip(max=100))
    return fit_odds(table, affair, weight / weight.mean(), slack=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--stores", type=Path, help="keep the analysed stores here, and use those that are there")
    parser.add_argument("--write", action="store_true", help="replace the product's weights")
    options = parser.parse_args()
    labels, found = list(csv.DictReader(LABELS.read_text().splitlines(), delimiter="\t")), {}
    with ExitStack() as stack:
        folder = options.stores or Path(stack.enter_context(TemporaryDirectory()))
        for name in dict.fromkeys(label["corpus"] for label in labels):
            is_built = (folder / f"{name}.db").exists()
            with storygraph.open(folder / f"{name}.db") as graph:
                if not is_built:
                    graph.ingest(visible(rows(options.corpora / f"{name}.jsonl.gz")))
                    graph.detect()
                with graph.reading() as snapshot:
                    found[name] = examples(snapshot, [label for label in labels if label["corpus"] == name])
    print("left out     threads  affairs  right  AUC")
    for name, own in found.items():
        odds, affair = log_odds(fit([found[other] for other in found if other != name]), own), own["affair"]
        auc = f"{roc_auc_score(affair, odds):.2f}" if 0 < affair.mean() < 1 else ""
        print(f"{name:12} {len(affair):7} {affair.sum():8} {np.mean((odds > 0) == affair):6.2f}  {auc}")
    print(weights := fit(list(found.values())))
    if options.write:
        Path(storylines.__file__).with_name("weights.json").write_text(json.dumps({"affair": weights}, indent=2) + "\n")


if __name__ == "__main__":
    main()
