"""What minedge, dispersion and redundancy make of real chains and of controls, after Toprak et al.

Usage: python benchmarks/chain_controls.py CORPORA_FOLDER      (see chain_quality.py for what it holds)

A real chain is a question's two ends and one story for each of six of the editors' events between them. Each control
is made from a real chain. Minedge is shown as the median ratio to the real chain's, and then how often it is lower.
"""

import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from chain_quality import Record, analysed, answer, question_sets

CHAINS = 15  # for each set


def editors_chain(question: Record, order: dict[str, int]) -> list[str]:
    events = question["key_events"]
    chosen = {events[at][0] for at in np.linspace(0, len(events) - 1, 6).round().astype(int)}
    return [question["a"], *sorted(chosen - {question["a"], question["b"]}, key=order.__getitem__), question["b"]]


def controls(real: list[str], others: list[str], order: dict[str, int], chance: random.Random) -> dict[str, list[str]]:
    """`others` are the stories of other storylines."""
    before, fourth, after = real[:3], real[3], real[4:]
    return {
        "editors' chain": real,
        "three adjacent copies": [*before, fourth, fourth, fourth, *after],
        "copies at both ends": [fourth, *real, fourth],
        "one story throughout": [fourth] * len(real),
        "shuffled": chance.sample(real, len(real)),
        "one intruder": [*before, chance.choice(others), *after],
        "random stories": sorted(chance.sample(list(order), len(real)), key=order.__getitem__),
    }


def main() -> None:
    chance, results = random.Random(0), defaultdict(list)
    for _, stories, questions in question_sets(Path(sys.argv[1])):
        order = {story["id"]: row for row, story in enumerate(stories)}
        usable = [q for q in questions if q["storyline"] and len(editors_chain(q, order)) == 8]
        with analysed(stories) as graph:
            for question in chance.sample(usable, min(CHAINS, len(usable))):
                others = [story["id"] for story in stories if story["storyline"] != question["storyline"]]
                chains = controls(editors_chain(question, order), others, order, chance)
                if found := answer(graph, question):
                    chains["storygraph's chain"] = [step.id for step in found.stories]
                scores = {kind: (graph.score(ids), graph.score(ids, influence="walk")) for kind, ids in chains.items()}
                for kind, (direct, walk) in scores.items():
                    ratios = [
                        ours.minedge / real.minedge for ours, real in zip((direct, walk), scores["editors' chain"])
                    ]
                    results[kind].append([*ratios, direct.rank, direct.dispersion, direct.redundancy])
    print(f"{'':24} chains    eq. 3  lower     walk  lower   rank dispersion redundancy")
    for kind, values in results.items():
        table = np.array(values, float)
        minedge = "".join(f"{np.median(ratios):9.2f}{np.mean(ratios < 0.999):7.0%}" for ratios in table.T[:2])
        rank, dispersion, redundancy = table[:, 2:].mean(axis=0)
        print(f"{kind:24}{len(table):7}{minedge}{rank:7.0%}{dispersion:11.3f}{redundancy:11.2f}")


if __name__ == "__main__":
    main()
