"""Default chains against answer keys and editors' timelines, and what the lattice contributes to them.

Usage: python benchmarks/chain_quality.py CORPORA_FOLDER [STORES_FOLDER]      (see chain_questions.py)

The figures are defined in docs/chains.md. Those of other systems are read from chain-peers.json, if there is one.
"""

import json
import logging
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from chain_questions import Archive, Question, archives

from storygraph.chains.links import Links
from storygraph.chains.route import Route, link_costs
from storygraph.errors import NotFound, UsageError
from storygraph.model.chain import NoChain, Steering
from storygraph.workspace.chaining.gathering import links_among
from storygraph.workspace.chaining.legs import Legs
from storygraph.workspace.chaining.planning import find_chains, on_offer
from storygraph.workspace.chaining.stops import stops_of


def default_chain(legs: Legs, question: Question) -> list[int]:
    try:
        return find_chains(legs, [question.start, question.goal], set(), Steering())[0]
    except NoChain:
        return []


def worded_chain(legs: Legs, question: Question) -> list[int]:
    try:
        return default_chain(legs, Question(*stops_of(legs.snapshot, *question.words[0], [])))
    except (NotFound, UsageError):
        return []


def chain_with_any_successor(legs: Legs, question: Question) -> list[int]:
    """The same search, but any candidate may follow any other, and no link gains or loses by its concept."""
    stops = [question.start, question.goal]
    stories, worth = on_offer(legs, stops, set())
    links = links_among(legs.snapshot, stories, legs.weights["link"])
    links.signals["concept"][:] = links.signals["concept"][links.in_concept].mean()
    links.in_concept[:] = True
    route = Route(
        worth,
        np.isin(stories, stops),
        links.in_concept,
        link_costs(links, legs.weights["route"]),
        legs.weights["length"]["price"],
    )
    return stories[route.cheapest()].tolist()


def chain_from_the_ends_own_concepts(legs: Legs, question: Question) -> list[int]:
    """The same search, but with no walk: a step must lie in a concept with each end."""
    stories, _ = on_offer(legs, [question.start, question.goal], set())
    in_concept = links_among(legs.snapshot, stories, {}).in_concept
    far = set(stories[~(in_concept[0] & in_concept[-1])].tolist())
    return find_chains(legs, [question.start, question.goal], far, Steering())[0]


def share_of_links(legs: Legs, chains: list[list[int]], table: Callable[[Links], np.ndarray]) -> float:
    tables = (table(links_among(legs.snapshot, np.array(chain), legs.weights["link"])) for chain in chains)
    return np.concatenate([np.diagonal(each, 1) for each in tables]).mean()


def report(archive: Archive, peers: dict[str, dict[str, float]]) -> None:
    legs = Legs(archive.snapshot)
    chains = [default_chain(legs, question) for question in archive.related]
    middles = [len(chain) - 2 for chain in chains if chain]
    figures = {
        "by ids": np.mean(list(map(archive.mark, archive.related, chains))),
        "longest step": np.mean(list(map(archive.longest_step, chains))),
        "refused": np.mean([not default_chain(legs, question) for question in archive.unrelated]),
    }
    if archive.is_keyed:
        figures["by words"] = np.mean([archive.mark(q, worded_chain(legs, q)) for q in archive.related])
        figures["joined"] = np.mean([bool(default_chain(legs, question)) for question in archive.across])
    print(f"\n{archive.name}:", ", ".join(f"{name} {value:.2f}" for name, value in figures.items()))
    print(
        f"  {len(middles)} chains of {min(middles)} to {max(middles)} middle steps, {np.mean(middles):.1f} on average"
    )
    for system, theirs in peers.items():
        print(f"  {system}: by ids {theirs['key']:.2f}, longest step {theirs['gap']:.2f}")

    asked, found = zip(*((question, chain) for question, chain in zip(archive.related, chains) if chain))
    print(f"  {'successors':24} mark changed no concept  weak")
    searches = {
        "from the lattice": default_chain,
        "any": chain_with_any_successor,
        "with no walk": chain_from_the_ends_own_concepts,
    }
    for name, search in searches.items():
        others = [search(legs, question) for question in asked]
        mark, changed = np.mean(list(map(archive.mark, asked, others))), np.mean(list(map(list.__ne__, found, others)))
        outside, weak = (
            share_of_links(legs, others, table) for table in (lambda x: ~x.in_concept, lambda x: x.is_weak)
        )
        print(f"  {name:24} {mark:.2f} {changed:7.0%} {outside:10.1%} {weak:5.1%}")
    windows = [legs(question.start, question.goal).around.corpus.numbers.tolist() for question in asked]
    reached = np.concatenate([question.hits(stories).any(axis=0) for question, stories in zip(asked, windows)])
    size = np.mean(list(map(len, windows)))
    print(f"  the lattice leads to {size:.0f} stories, which tell of {reached.mean():.0%} of the moments")


def main() -> None:
    logging.disable()  # what each wording was taken for
    known = Path(sys.argv[1], "chain-peers.json")
    peers = json.loads(known.read_text()) if known.exists() else {}
    with archives(*map(Path, sys.argv[1:])) as found:
        for archive in found:
            if archive.related:
                report(archive, peers.get(archive.name, {}))


if __name__ == "__main__":
    main()
