"""Fit the weights that merge events into threads, and those that tell an affair from a standing subject.

Usage: python benchmarks/fit_affairs.py CORPORA [--stores FOLDER] [--write]

It prints how well the storylines match the affairs of affairs.py: with today's weights, with each corpus left out
of the fit, and with none. An affair's score is its F1 with the storyline that is most like it.
"""

import numpy as np
from affairs import Labelled, labelled
from keyed import arguments, fit_odds, save_weights, stacked

from storygraph import storylines
from storygraph.model.fitted import Signals, Weights, fitted_weights
from storygraph.storylines import affairs, agglomeration, threads

ROUNDS = 2  # which merges are seen depends on the weights, so they are fitted in turns
LOOSEST = (0.1,)  # merging goes on past the product's levels, to see enough wrong merges
LISTED = 12  # an affair is measured if it has so many stories. Smaller ones are mostly not labelled
PURE, IMPURE = 0.7, 0.3  # the share of a thread in one affair that makes it wholly that affair, and not at all


def merges(archive: Labelled) -> Signals:
    """The merges that touch an affair. One is `right` as far as both groups lie equally in it."""
    profiles = archive.loaded.profiles
    merging = threads.merging(profiles, LOOSEST)
    stories, sizes = archive.stories.astype(float), profiles.sizes.astype(float)
    right, weight = np.zeros((2, len(merging.pairs)))
    for merge, pair in enumerate(merging.pairs):
        shares = stories[pair] / sizes[pair, None]
        less, more = np.sort(shares[:, shares.sum(axis=0).argmax()])
        right[merge], weight[merge] = less / (more or 1), more**2 * np.sqrt(sizes[pair].min())
        stories[pair[0]], sizes[pair[0]] = stories[pair].sum(axis=0), sizes[pair].sum()
    signals = dict(zip(agglomeration.SIGNALS, merging.signals.T), right=right, weight=weight)
    del signals["bias"], signals["upheaval"]
    return {name: values[weight > 0] for name, values in signals.items()}


def candidates(archive: Labelled) -> Signals:
    """The threads of every level that could be storylines. A mistake about a large one is the more visible."""
    profiles, parts = archive.loaded.profiles, []
    for thread in threads.find_threads(profiles):
        sizes = np.bincount(thread, profiles.sizes)
        purity = archive.overlaps(thread).max(axis=1) / sizes
        signals = affairs.signals(profiles, thread, profiles.is_long) | {"weight": np.sqrt(sizes.clip(max=100))}
        signals["right"] = ((purity - IMPURE) / (PURE - IMPURE)).clip(0, 1)
        is_known = sizes >= min(LISTED, profiles.sizes.sum() / 100)
        kept = affairs.is_enough(profiles, thread) & is_known
        parts.append({name: values[kept] for name, values in signals.items()})
    return stacked(parts)


def fit(parts: list[Signals]) -> Weights:
    """`right` is a share, so each example is given once as true and once as false."""
    table = stacked(parts + parts)
    right, weight = table.pop("right"), table.pop("weight")
    is_true = np.arange(len(right)) < len(right) / 2
    return fit_odds(table, is_true, np.where(is_true, right, 1 - right) * weight / weight.mean())


def score(archive: Labelled) -> str:
    profiles = archive.loaded.profiles
    affair, chances = affairs.find_affairs(profiles, np.zeros(len(profiles), bool))
    overlaps, sizes = archive.overlaps(affair)[1:], np.bincount(affair, profiles.sizes)[1:]
    rows, wanted = np.flatnonzero(affair), archive.stories.sum(axis=0)
    f1 = (2 * overlaps / (sizes[:, None] + wanted)).max(axis=0, initial=0)[wanted >= LISTED]
    first = np.argsort(-affairs.importance(profiles.take(rows), affair[rows] - 1, chances[rows]))[:20]
    pure = np.count_nonzero(2 * overlaps[first].max(axis=1) > sizes[first])
    return f"F1 {f1.mean():.2f} over {len(f1):2} affairs; {pure:2} of the first {len(first):2} are mostly one affair"


def main() -> None:
    options, weights = arguments(__doc__), fitted_weights(storylines.__name__)
    archives = list(labelled(options.corpora, options.stores))
    scores = {archive.name: [score(archive)] for archive in archives}
    seen: list[tuple[str, Signals]] = []
    for _ in range(ROUNDS):
        seen += [(archive.corpus, merges(archive)) for archive in archives]
        weights["likeness"] = fit([part for _, part in seen])
    judged = [(archive.corpus, candidates(archive)) for archive in archives]
    for left_out in [*dict.fromkeys(archive.corpus for archive in archives), None]:
        for model, parts in (("likeness", seen), ("affair", judged)):
            weights[model] = fit([part for corpus, part in parts if corpus != left_out])
        for archive in archives:
            if left_out in (archive.corpus, None):
                scores[archive.name].append(score(archive))
    for name, own in scores.items():
        print(f"{name:17}", *own, sep=" | ")
    print(weights)
    if options.write:
        save_weights(storylines)


if __name__ == "__main__":
    main()
