"""Each story's names. What earlier stories meant by a short form is remembered, and their names stay."""

import numpy as np

from storygraph.model.arrays import hashes, offsets, positions, run_starts, spans
from storygraph.model.corpus import Corpus
from storygraph.model.pairs import distinct_pairs, pair_keys
from storygraph.model.sets import unique
from storygraph.names.finding import Found, find_names
from storygraph.names.resolving import Votes
from storygraph.store.layout import names
from storygraph.store.layout.words import MOST_COUNTED
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Column, packed
from storygraph.workspace.indexing.numbering import numbered
from storygraph.workspace.stages.batch import Batch, Departure


def update(snapshot: Snapshot, batch: Batch) -> None:
    if batch.is_refit:  # the store has grown enough to know its names better
        reset(snapshot)
    corpus = batch.corpus
    languages = np.array(corpus.languages, object)[batch.counted]
    for language in sorted(set(languages)):
        rows = batch.counted[languages == language]
        found = find_names(corpus, batch.analysis.counts, rows, language, lambda keys: _votes(snapshot, keys)[0])
        _remember(snapshot, found.votes)
        numbers, _ = numbered(snapshot, names.NAMES_BY_KEY, "name", found.name)
        snapshot[names.NAME_KEY][numbers] = found.name
        _put_mentions(snapshot, corpus.numbers[found.row], numbers, found)
        _put_spellings(snapshot, corpus, numbers, found)


def forget(snapshot: Snapshot, departure: Departure) -> None:
    lengths, entries = snapshot[names.MENTIONS].get(departure.numbers)
    snapshot[names.STORIES_BY_NAME].discard(entries["name"], departure.numbers.repeat(lengths))
    _count(snapshot, names.MENTIONED, entries["name"], -1)
    _count(snapshot, names.ABOUT, entries["name"][entries["about"]], -1)
    spellings = _count(snapshot, names.SPELLING_USES, snapshot[names.STORY_SPELLINGS].get(departure.numbers)[1], -1)
    snapshot[names.SPELLING_TEXT].erase(spellings[snapshot[names.SPELLING_USES][spellings] == 0])
    snapshot[names.MENTIONS].erase(departure.numbers)
    snapshot[names.STORY_SPELLINGS].erase(departure.numbers)
    _show_best(snapshot, snapshot[names.SPELLINGS_BY_NAME].find(unique(entries["name"]))[1])


def reset(snapshot: Snapshot) -> None:
    """Names and spellings keep their numbers."""
    by_name = names.NAME_SPELLING, names.MENTIONED, names.ABOUT, names.STORIES_BY_NAME
    by_spelling = names.SPELLING_TEXT, names.SPELLING_USES, names.SPELLING_WORTH, names.VOTE_COUNT
    for table in (*by_name, *by_spelling, names.MENTIONS, names.STORY_SPELLINGS):
        snapshot[table].clear()


def _votes(snapshot: Snapshot, spellings: np.ndarray) -> tuple[Votes, np.ndarray]:
    """The stored votes on these distinct spellings, and their numbers."""
    which, numbers = snapshot[names.VOTES_BY_SPELLING].find(spellings)
    return Votes(spellings[which], snapshot[names.VOTE_NAME][numbers], snapshot[names.VOTE_COUNT][numbers]), numbers


def _remember(snapshot: Snapshot, cast: Votes) -> None:
    stored, numbers = _votes(snapshot, unique(cast.spelling))
    places = positions(pair_keys(cast.spelling, cast.name), pair_keys(stored.spelling, stored.name))
    numbers, is_new = np.append(numbers, -1)[places], places < 0
    numbers[is_new] = snapshot.claim("vote", int(is_new.sum()))
    snapshot[names.VOTES_BY_SPELLING].add(cast.spelling[is_new], numbers[is_new])
    snapshot[names.VOTE_NAME][numbers[is_new]] = cast.name[is_new]
    snapshot[names.VOTE_COUNT][numbers] += cast.weight.astype(np.int32)


def _put_mentions(snapshot: Snapshot, story: np.ndarray, name: np.ndarray, found: Found) -> None:
    first = np.sort(distinct_pairs(story, name)[0])
    story, name, count, about = story[first], name[first], found.count[first].clip(max=MOST_COUNTED), found.about[first]
    starts = run_starts(story)
    entries = packed(names.MENTIONS.dtype, name=name, count=count, about=about)
    snapshot[names.MENTIONS].put(story[starts], np.diff(starts, append=len(story)), entries)
    snapshot[names.STORIES_BY_NAME].add(name, packed(names.STORIES_BY_NAME.dtype, story=story, about=about))
    _count(snapshot, names.MENTIONED, name, 1)
    _count(snapshot, names.ABOUT, name[about], 1)


def _put_spellings(snapshot: Snapshot, corpus: Corpus, name: np.ndarray, found: Found) -> None:
    spelling, new = numbered(snapshot, names.SPELLINGS_BY_KEY, "spelling", found.spelling)
    snapshot[names.SPELLING_NAME][spelling[new]] = name[new]
    snapshot[names.SPELLINGS_BY_NAME].add(name[new], spelling[new])
    terms = corpus.form_terms[found.forms[spans(offsets(found.sizes)[new], found.sizes[new])]]
    owners = spelling[new].repeat(found.sizes[new])
    snapshot[names.SPELLINGS_BY_TERM].add(corpus.terms[terms[terms >= 0]], owners[terms >= 0])

    used, first, which = np.unique(spelling, return_index=True, return_inverse=True)
    is_unwritten = snapshot[names.SPELLING_USES][used] == 0
    texts = found.texts(corpus, first[is_unwritten])
    snapshot[names.SPELLING_TEXT].put(used[is_unwritten], texts)
    snapshot[names.SPELLING_HASH][used[is_unwritten]] = hashes(texts)
    worth = snapshot[names.SPELLING_WORTH][used]
    np.maximum.at(worth, which, found.worth)
    snapshot[names.SPELLING_WORTH][used] = worth
    _count(snapshot, names.SPELLING_USES, spelling, 1)

    starts = run_starts(found.row)
    snapshot[names.STORY_SPELLINGS].put(corpus.numbers[found.row[starts]], np.diff(starts, append=len(name)), spelling)
    shown = snapshot[names.NAME_SPELLING][name[first]]  # only a spelling that has gained can overtake it
    _show_best(snapshot, np.append(used, shown[shown >= 0]))


def _show_best(snapshot: Snapshot, spellings: np.ndarray) -> None:
    """Each name is shown by the commonest of its fullest spellings."""
    name, uses = snapshot[names.SPELLING_NAME][spellings], snapshot[names.SPELLING_USES][spellings]
    worth = snapshot[names.SPELLING_WORTH][spellings].astype(np.int32) * (uses > 0)
    order = np.lexsort((snapshot[names.SPELLING_HASH][spellings], -uses, -worth, name))
    best = order[run_starts(name[order])]
    snapshot[names.NAME_SPELLING][name[best]] = np.where(uses[best] > 0, spellings[best], -1)


def _count(snapshot: Snapshot, column: Column, numbers: np.ndarray, change: int) -> np.ndarray:
    """Count these in (1) or out (-1), and return the distinct ones."""
    numbers, times = np.unique(numbers, return_counts=True)
    snapshot[column][numbers] += change * times.astype(np.int32)
    return numbers
