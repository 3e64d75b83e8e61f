"""CHARM-L (Zaki and Hsiao 2005): closed termsets and the cover edges between them.

As in CHARM, the search walks (termset, story set) pairs depth first, closes a termset with every term that leaves its
story set unchanged, and knows a closed set that it has met before by a hash of its stories. A story has few key terms,
so one pass over a concept's stories does all of that concept's intersections at once.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from storygraph.compiled import kernel

SPENT, KNOWN = 0, 1  # spare places in `extents`, for terms that lead to no child or to one that was found before

# The columns of `nodes`: a concept's number of stories; the parent that it was found from; where that parent's records
# end in `cells`; where its own terms start in `intents`, and how many there are; the concept that waits below it on the
# stack; its latest row in `candidates`; and the last of its stories.
SIZE, PARENT, CELLS_END, INTENT, WIDTH, NEXT, LATEST, LAST = range(8)


class Mined(NamedTuple):
    """Concept 0 is the top one, which holds every story and often no term."""

    sizes: np.ndarray  # of each concept's extent
    last: np.ndarray  # the last story in each extent
    intents: np.ndarray  # rows of (concept, term)
    covers: np.ndarray  # rows of (child, parent)
    members: np.ndarray  # rows of (story, one of its most specific concepts)


def mine(context: csr_array, support: int, wanted: int) -> Mined:
    """The concepts that hold any of the first `wanted` stories. The others only count towards their support."""
    stories, vocabulary = context.shape
    # A story's record is its row, its number of terms, and the terms.
    heads = np.column_stack([np.arange(stories), np.diff(context.indptr)]).ravel()
    records = np.insert(context.indices, np.repeat(context.indptr[:-1], 2), heads)
    codes = np.random.default_rng(0).integers(-(2**63), 2**63, stories)
    room = 2 * len(records) // 3 + 2**14  # for concepts; most of it is never written to, and so takes no memory
    while True:
        cells, extents = np.empty(4 * room, np.uint32), np.empty(3 * room, np.uint32)
        cells[: len(records)], extents[2 : stories + 2] = records, context.indptr[:-1] + 2 * np.arange(stories)
        table = np.zeros(2 ** room.bit_length(), np.uint32)  # a power of two, so that a mask can take the remainder
        nodes, keys = np.empty((room, 8), np.int32), np.empty(room, np.int64)
        found = np.empty((5 * room, 2), np.int32), np.empty((7 * room, 3), np.int32), np.empty((3 * room, 2), np.int32)
        nodes[0] = stories, 0, len(records), 0, 0, 0, -1, 0
        concepts, *lengths = _search(cells, extents, codes, nodes, keys, table, *found, vocabulary, support, wanted)
        if concepts:
            break
        room *= 2
    intents, candidates, members = (rows[:length] for rows, length in zip(found, lengths))
    # A child covers its parent when each of the terms that it adds leads to it; otherwise a concept lies between.
    (child, parent, leading), widths = candidates.T, nodes[:concepts, WIDTH].copy()
    covers = candidates.take(np.flatnonzero(widths.take(child) - widths.take(parent) == leading), axis=0)[:, :2]
    sizes, last = nodes[:concepts, [SIZE, LAST]].T
    return Mined(sizes, last, intents, covers, members[members[:, 0] < wanted])


@kernel
def _search(
    cells: np.ndarray,  # a stack of records: each concept passes on to its children only the terms that can still split
    extents: np.ndarray,  # a stack that says, for each waiting concept, where its stories' records are
    codes: np.ndarray,  # a random number for each story
    nodes: np.ndarray,
    keys: np.ndarray,  # the sum of each concept's codes
    table: np.ndarray,  # concepts by key, with linear probing
    intents: np.ndarray,
    candidates: np.ndarray,  # rows of (child, parent, how many terms lead from the parent to the child)
    members: np.ndarray,
    vocabulary: int,
    support: int,
    wanted: int,
) -> tuple[int, int, int, int]:
    """How many concepts, intents, candidates and members there are; 0 if out of room."""
    count, hashes = np.zeros(vocabulary, np.int32), np.zeros(vocabulary, np.int64)
    slot = np.full(vocabulary, SPENT, np.uint32)  # for a new child: where its next story goes in `extents`
    seen, own = np.empty(vocabulary + 1, np.uint32), np.empty(len(codes), np.uint32)
    concepts, n_intents, n_candidates, n_members = 1, 0, 0, 0
    concept, top, mask = 0, len(codes) + 2, len(table) - 1
    while True:
        size, parent = nodes[concept, SIZE], nodes[concept, PARENT]
        cell, waiting = nodes[concept, CELLS_END], nodes[concept, NEXT]
        top -= size
        # Count and hash the stories of each term. (Unsigned indices spare numba its test for negative ones.)
        distinct, useful, entries = 0, 0, 0
        for i in range(size):
            record = own[i] = extents[top + i]
            row, length = cells[record], cells[record + 1]
            code, nodes[concept, LAST] = codes[row], row
            entries += length
            for entry in range(length):
                term = seen[np.uint32(distinct)] = cells[np.uint32(record + 2 + entry)]
                distinct += count[term] == 0
                count[term] += 1
                hashes[term] += code
            if row < wanted:  # extents are in the order of the rows, so these stories' terms are seen first
                useful = distinct
        if (
            concepts + distinct > len(nodes)
            or n_intents + nodes[parent, WIDTH] + distinct > len(intents)
            or n_candidates + distinct > len(candidates)
            or n_members + size > len(members)
            or top + entries > len(extents)
            or cell + entries + 2 * size > len(cells)
        ):
            return 0, 0, 0, 0

        # A term that all the stories have joins the intent. Any other frequent one leads to a child, new or known.
        first_intent, first_candidate, first_child = n_intents, n_candidates, concepts
        for at in range(nodes[parent, INTENT], nodes[parent, INTENT] + nodes[parent, WIDTH]):
            intents[n_intents, 0], intents[n_intents, 1] = concept, intents[at, 1]
            n_intents += 1
        for i in range(useful):
            term = seen[i]
            if count[term] < support:
                continue
            if count[term] == size:
                intents[n_intents, 0], intents[n_intents, 1] = concept, term
                n_intents += 1
                continue
            place = hashes[term] & mask
            while table[place] and keys[table[place]] != hashes[term]:
                place = (place + 1) & mask
            slot[term] = KNOWN
            if not table[place]:
                table[place], keys[concepts], slot[term] = concepts, hashes[term], top
                nodes[concepts, SIZE], nodes[concepts, PARENT] = count[term], concept
                nodes[concepts, NEXT], nodes[concepts, LATEST] = waiting, -1
                waiting, concepts, top = concepts, concepts + 1, top + count[term]
            child = table[place]
            if nodes[child, LATEST] < first_candidate:
                nodes[child, LATEST] = n_candidates
                candidates[n_candidates, 0], candidates[n_candidates, 1] = child, concept
                candidates[n_candidates, 2] = 0
                n_candidates += 1
            candidates[nodes[child, LATEST], 2] += 1
        nodes[concept, INTENT], nodes[concept, WIDTH] = first_intent, n_intents - first_intent

        # Hand each story to the new children that hold it. If no child holds it, this is one of its own concepts.
        for i in range(size):
            record, kept, passed_on = own[i], 0, False
            if concepts > first_child:
                for entry in range(cells[record + 1]):  # without branches, which could not be predicted
                    term = cells[np.uint32(cell + 2 + kept)] = cells[np.uint32(record + 2 + entry)]
                    free = slot[term]
                    extents[free], slot[term] = cell, free + (free > KNOWN)
                    kept += free != SPENT
                    passed_on |= free > KNOWN
            elif n_candidates > first_candidate:
                for entry in range(cells[record + 1]):
                    if slot[cells[np.uint32(record + 2 + entry)]] != SPENT:
                        kept = 1
                        break
            if passed_on:
                cells[cell], cells[cell + 1] = cells[record], kept
                cell += 2 + kept
            elif not kept:
                members[n_members, 0], members[n_members, 1] = cells[record], concept
                n_members += 1
        for child in range(first_child, concepts):
            nodes[child, CELLS_END] = cell
        for i in range(distinct):
            term = seen[i]
            count[term], hashes[term], slot[term] = 0, 0, SPENT
        if not waiting:
            return concepts, n_intents, n_candidates, n_members
        concept = waiting
