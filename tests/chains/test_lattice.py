import json

import numpy as np
import pytest
from scipy.sparse import csr_array

from storygraph.chains.charm import mine
from storygraph.chains.key_terms import FOR_LATER, KEY_TERMS
from storygraph.chains.lattice import LEAST_SUPPORT, lattice_around
from storygraph.store.described import listed_words
from storygraph.store.layout import concepts


def rows(matrix):
    return [frozenset(np.flatnonzero(row).tolist()) for row in matrix.toarray()]


def closed_termsets(stories):
    """By the definition: every intersection of stories that enough stories hold."""
    closed = set()
    for story in stories:
        closed |= {story} | {story & other for other in closed}
    sizes = {terms: sum(terms <= story for story in stories) for terms in closed if terms}
    return {terms: size for terms, size in sizes.items() if size >= LEAST_SUPPORT}


def maximal(termsets):
    return {terms for terms in termsets if not any(terms < other for other in termsets)}


@pytest.mark.parametrize("seed", range(60))
def test_concepts_covers_and_members_match_brute_force(seed):
    random = np.random.default_rng(seed)
    table = random.random((random.integers(0, 25), random.integers(1, 10))) < random.uniform(0.1, 0.9)
    table[:, 0] |= seed % 5 == 0  # sometimes every story shares a term
    wanted = len(table) if seed % 2 else int(random.integers(len(table) + 1))
    lattice, stories = lattice_around(csr_array(table), wanted), rows(csr_array(table))
    expected = {t: size for t, size in closed_termsets(stories).items() if any(t <= s for s in stories[:wanted])}
    intents = rows(lattice.intents)

    assert len(intents) == len(expected)
    assert dict(zip(intents, lattice.support)) == expected
    for terms, parents, last in zip(intents, rows(lattice.parents), lattice.last):
        assert {intents[parent] for parent in parents} == maximal([other for other in expected if other < terms])
        assert last == max(row for row, story in enumerate(stories) if terms <= story)
    for story, homes in zip(stories[:wanted], rows(lattice.members), strict=True):
        assert {intents[home] for home in homes} == maximal([terms for terms in expected if terms <= story])


@pytest.mark.parametrize("shape", [(0, 0), (1, 0), (0, 3), (4, 3)])
def test_stories_without_terms_give_no_concepts(shape):
    lattice = lattice_around(csr_array(shape, dtype=bool), shape[0])
    assert lattice.intents.shape == (0, shape[1])
    assert lattice.members.shape == (shape[0], 0)


def test_a_lattice_that_outgrows_its_first_buffers_is_complete():
    # Each story lacks one of 15 terms, so every termset but the full one is closed.
    lattice = mine(csr_array(~np.eye(15, dtype=bool)), support=1, wanted=15)
    assert (len(lattice.sizes), len(lattice.covers)) == (2**15 - 1, 15 * 2**14 - 15)


def assert_lattice_is_whole(graph):
    with graph.reading() as snapshot:

        def held(table, number):
            return frozenset(snapshot[table].one(number).tolist())

        inside, support = snapshot[concepts.IN_LATTICE].all(), snapshot[concepts.SUPPORT].all()
        stories = {number: held(concepts.KEY_TERMS, number) for number in np.flatnonzero(inside)}
        intents = {number: held(concepts.TERMS, number) for number in np.flatnonzero(support)}
        expected = closed_termsets(stories.values())
        assert set(stories) <= set(snapshot.all_stories())
        assert {terms: support[number] for number, terms in intents.items()} == expected
        assert graph.status()["concepts"] == len(intents) == len(expected)
        for number, terms in intents.items():
            assert set(map(intents.get, held(concepts.PARENTS, number))) == maximal([t for t in expected if t < terms])
        for number in range(len(inside)):
            homes = maximal([terms for terms in expected if terms <= stories.get(number, frozenset())])
            assert set(map(intents.get, held(concepts.STORY_CONCEPTS, number))) == homes


@pytest.mark.parametrize("seed", range(4))
def test_a_growing_lattice_is_the_one_that_the_whole_store_would_give(graph, tmp_path, sample, seed):
    random, path = np.random.default_rng(seed), tmp_path / "more.jsonl"
    for part in np.split(random.permutation(len(sample)), [70, 71, 75, 90, 130]):
        path.write_text("".join(json.dumps(sample[place]) + "\n" for place in part))
        graph.ingest(path)
        graph.detect()
        assert_lattice_is_whole(graph)
        graph.remove(*random.choice([story.id for story in graph.stories()], 6, replace=False).tolist())
        assert_lattice_is_whole(graph)
    graph.detect(rebuild=True)
    assert_lattice_is_whole(graph)


def test_key_terms_are_few_and_are_subjects(graph, tmp_path):
    animals = ["otters", "badgers", "herons", "beavers"]
    filler = "apple brick cloud drum ember flute grape hinge ivory jelly kite lemon"
    stories = [
        {
            "id": f"s{n}",
            "title": f"{animal} seen on Monday",
            "text": f"On Monday {animal} met {animal}. Monday: {filler}.",
        }
        for n, animal in enumerate(animals * 2)
    ]
    (tmp_path / "stories.jsonl").write_text("\n".join(map(json.dumps, stories)))
    graph.ingest(tmp_path / "stories.jsonl")
    graph.detect()
    with graph.reading() as snapshot:
        found = listed_words(snapshot, concepts.KEY_TERMS, snapshot.numbers_of(story["id"] for story in stories))
    for terms, animal in zip(found, animals * 2, strict=True):
        assert animal in terms and "Monday" not in terms and len(terms) <= KEY_TERMS + FOR_LATER
