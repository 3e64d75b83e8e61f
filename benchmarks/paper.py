"""Repeat the comparisons of the LGT paper: schemes, numbers of topics, reductions and online detection.

Usage: python benchmarks/paper.py CORPUS.jsonl.gz...

Each corpus is in story order and has an `event` field. Prints Markdown tables of the minimum normalised detection
cost, and then the threshold that suits each scheme best over all the corpora.
"""

import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from common import analysed, rows

from storygraph.events.detection import threshold
from storygraph.events.evaluation import FALSE_ALARM_WEIGHT, det_curve, first_stories
from storygraph.events.reduction import kept_terms
from storygraph.model.settings import Reduction, Scheme, Settings

WITH_TOPICS: tuple[Scheme, ...] = ("lgt", "pidf", "pz")
SCHEMES: tuple[Scheme, ...] = ("tfidf", *WITH_TOPICS)
REDUCTIONS: list[tuple[Reduction, float | None]] = [
    ("none", None),
    *(("dfr", step / 1000) for step in range(1, 6)),
    *(("dfc", step / 10) for step in range(1, 6)),
    ("dfmd", None),
    ("dfbp", None),
]
TABLES = {
    "Schemes and topics": {
        "tfidf": Settings("tfidf"),
        **{f"{scheme}, {k}": Settings(scheme, topics=k) for scheme in WITH_TOPICS for k in (100, 200, 300)},
    },
    # Runs one sweep apart differ only by chance, which shows how large a difference must be to mean anything.
    "Sweeps, with lgt": {str(sweeps): Settings("lgt", sweeps=sweeps) for sweeps in (49, 50, 51, 200, 500)},
    "Online": {scheme: Settings(scheme, online=True) for scheme in SCHEMES},
}


@cache
def truth(path: Path) -> np.ndarray:
    """Which of the corpus's stories are truly first."""
    return first_stories(np.array([story["event"] for story in rows(path)]))


@cache
def run(path: Path, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """Each story's novelty, and the document frequency of each term in use."""
    with analysed(rows(path), settings) as window:
        return window.analysis.novelty, window.analysis.df


def least_costs(paths: list[Path], settings: Settings) -> list[str]:
    costs = [min(point.cost for point in det_curve(run(path, settings)[0], truth(path))) for path in paths]
    return [f"{cost:.2f}" for cost in (*costs, np.mean(costs))]


def mean_cost(paths: list[Path], settings: Settings, cut: float) -> float:
    flagged = [(run(path, settings)[0] > cut, truth(path)) for path in paths]
    return float(np.mean([np.mean(~new[first]) + FALSE_ALARM_WEIGHT * np.mean(new[~first]) for new, first in flagged]))


def reduction_row(paths: list[Path], strategy: Reduction, proportion: float | None) -> list[str]:
    settings = Settings("lgt", strategy, proportion)
    kept = [kept_terms(strategy, run(path, settings)[1], len(truth(path)), proportion).mean() for path in paths]
    name = f"{strategy}, {proportion}" if proportion else strategy
    return [name, *least_costs(paths, settings), f"{1 - max(kept):.1%} to {1 - min(kept):.1%}"]


def threshold_row(paths: list[Path], settings: Settings) -> list[str]:
    best = min(np.arange(1, 100) / 100, key=lambda cut: mean_cost(paths, settings, cut))
    figures = [figure for cut in (threshold(settings), best) for figure in (cut, mean_cost(paths, settings, cut))]
    return [settings.scheme + ", online" * settings.online, *(f"{figure:.2f}" for figure in figures)]


def print_table(header: list[str], lines: Iterable[list[str]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|---|{'---:|' * (len(header) - 1)}")
    for line in lines:
        print(f"| {' | '.join(line)} |", flush=True)


def main(paths: list[Path]) -> None:
    names = [*(path.name.split(".")[0] for path in paths), "mean"]
    for title, variants in TABLES.items():
        print_table([title, *names], ([name, *least_costs(paths, settings)] for name, settings in variants.items()))
    print_table(["Reduction, p", *names, "Words dropped"], (reduction_row(paths, *choice) for choice in REDUCTIONS))
    print_table(
        ["Scheme", "Default threshold", "Mean cost", "Best threshold", "Mean cost"],
        (threshold_row(paths, Settings(scheme, online=online)) for online in (False, True) for scheme in SCHEMES),
    )


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]] or sys.exit(__doc__))
