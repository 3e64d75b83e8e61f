"""What the verdict and the scores make of known chains and of controls, after Toprak et al.

Usage: python benchmarks/chain_controls.py CORPORA_FOLDER [STORES_FOLDER]      (see chain_questions.py)

A known chain is up to eight reports of one storyline's moments, and each control is made from one. Minedge is shown
as the median ratio to the known chain's, and then how often it is lower.
"""

import sys
from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np
from chain_quality import default_chain
from chain_questions import Archive, Question, archives

from storygraph.model.chain import Scoring
from storygraph.workspace.chaining.explaining import explain
from storygraph.workspace.chaining.gathering import links_among
from storygraph.workspace.chaining.legs import Legs

CHAINS = 8  # for each archive


def controls(archive: Archive, legs: Legs, real: list[int], chance: Random) -> dict[str, list[int]]:
    snapshot, place = archive.snapshot, len(real) // 2
    before, step, after = real[:place], real[place], real[place + 1 :]
    others = [story for story, line in archive.line_of.items() if line != archive.line_of[step]]
    likeness = links_among(snapshot, np.array([step, *others]), {}).likeness[0, 1:]
    return {
        "known chain": real,
        "storygraph's, same ends": default_chain(legs, Question(real[0], real[-1])),
        "three adjacent copies": [*before, step, step, step, *after],
        "copies at both ends": [step, *real, step],
        "shuffled": chance.sample(real, len(real)),
        "one look-alike": [*before, others[likeness.argmax()], *after],
        "one intruder": [*before, chance.choice(others), *after],
        "random stories": snapshot.in_order(chance.sample(snapshot.all_stories().tolist(), len(real))).tolist(),
    }


def main() -> None:
    chance, results = Random(0), defaultdict(list)
    with archives(*map(Path, sys.argv[1:])) as found:
        for archive in found:
            legs, lines = Legs(archive.snapshot), [line for line in archive.lines if len(line) >= 6]
            for line in chance.sample(lines, min(CHAINS, len(lines))):
                real = [line[place] for place in np.unique(np.linspace(0, len(line) - 1, 8).round().astype(int))]
                chains = {kind: stories for kind, stories in controls(archive, legs, real, chance).items() if stories}
                scored = {kind: explain(legs, s, "given", Scoring(), [s[0], s[-1]]) for kind, s in chains.items()}
                for kind, chain in scored.items():
                    ratio = chain.minedge / (scored["known chain"].minedge or np.nan)
                    is_weak = any(link.weak for link in chain.links)
                    results[kind].append(
                        [ratio, chain.verdict == "doubtful", is_weak, chain.rank, chain.dispersion, chain.redundancy]
                    )
    print(f"{'':24} chains doubtful weak link minedge  lower   rank dispersion redundancy")
    for kind, values in results.items():
        ratios, *rest = np.array(values, float).T
        doubtful, weak, rank, dispersion, redundancy = np.nanmean(rest, axis=1)
        minedge = f"{np.nanmedian(ratios):8.2f}{np.mean(ratios < 0.999):7.0%}{rank:7.0%}"
        print(f"{kind:24}{len(ratios):7}{doubtful:9.0%}{weak:10.0%}{minedge}{dispersion:11.3f}{redundancy:11.2f}")


if __name__ == "__main__":
    main()
