"""Fit the weights that choose a storyline's name.

Usage: python benchmarks/fit_slugs.py CORPORA [--stores FOLDER] [--write]

Each affair of affairs.py is named twice: from its own events, and from the storyline that is mostly in it. It prints
the share of names that are good, with each corpus left out of the fit and then with none, and the names that are not.
"""

import re

import numpy as np
from affairs import Labelled, labelled, rules_of
from keyed import arguments, fit_choice, save_weights, stacked

from storygraph import storylines
from storygraph.model.arrays import best_of_each
from storygraph.model.fitted import Signals, Weights, fitted_weights, log_odds
from storygraph.store.layout.events import MEMBERS
from storygraph.storylines.affairs import find_affairs
from storygraph.workspace.stages.storylines import records

FEWEST = 8  # stories of an affair that is named


def groups(archive: Labelled) -> list[tuple[str, np.ndarray]]:
    """Affairs, each with the rows of some events that are mostly of it."""
    sizes = archive.loaded.profiles.sizes
    found = [(name, np.flatnonzero(stories == sizes)) for name, stories in zip(archive.affairs, archive.stories.T)]
    storyline, _ = find_affairs(archive.loaded.profiles, np.zeros(len(sizes), bool))
    overlaps = archive.overlaps(storyline)
    for name, stories in zip(archive.affairs, overlaps[1:].T):
        if 2 * stories.max() > sizes[rows := np.flatnonzero(storyline == 1 + stories.argmax())].sum():
            found.append((name, rows))
    return [(name, rows) for name, rows in found if sizes[rows].sum() >= FEWEST]


def examples(archive: Labelled) -> Signals:
    good = {rule["affair"]: re.compile(rule["good names"], re.IGNORECASE) for rule in rules_of(archive.corpus)}
    (affairs, rows), snapshot, loaded = zip(*groups(archive)), archive.snapshot, archive.loaded
    group = np.arange(len(rows)).repeat(list(map(len, rows)))
    keys = records.key_terms(loaded.profiles.take(np.concatenate(rows)), group)
    samples = [records.sample(snapshot, snapshot[MEMBERS].get(loaded.events[own])[1]) for own in rows]
    parts = []
    for places, slugs in records.slugs_by_language(snapshot, samples, keys, loaded.terms):
        texts, place = np.array(list(slugs.texts(np.arange(len(slugs.head))))), places[slugs.storyline]
        ways = [(good[affairs[at]], (text, f"{archive.subject} {text}")) for at, text in zip(place, texts)]
        is_good = np.array([any(map(pattern.fullmatch, said)) for pattern, said in ways])
        choice = np.array([f"{archive.name} {at} {affairs[at]}" for at in place])
        signals = slugs.signals | {"text": texts, "good": is_good, "choice": choice}
        parts.append({name: values[texts != ""] for name, values in signals.items()})
    return stacked(parts)


def fit(parts: list[Signals]) -> Weights:
    table = stacked(parts)
    _, is_good, choice = table.pop("text"), table.pop("good"), table.pop("choice")
    return fit_choice(table, choice, is_good.astype(float))


def chosen(weights: Weights, table: Signals) -> np.ndarray:
    return best_of_each(np.unique(table["choice"], return_inverse=True)[1], log_odds(weights, table))


def main() -> None:
    options, found = arguments(__doc__), []
    for archive in labelled(options.corpora, options.stores):
        if rules_of(archive.corpus):
            found.append((archive.name, archive.corpus, examples(archive)))
    weights = fitted_weights(storylines.__name__)["slug"] = fit([table for *_, table in found])
    for name, corpus, table in found:
        unseen = chosen(fit([other for _, its, other in found if its != corpus]), table)
        best, is_good = chosen(weights, table), table["good"]
        print(f"{name:17} {len(best):3} names: {is_good[unseen].mean():.2f} {is_good[best].mean():.2f}")
        print("   ", "; ".join(dict.fromkeys(table["text"][best[~is_good[best]]])))
    print(weights)
    if options.write:
        save_weights(storylines)


if __name__ == "__main__":
    main()
