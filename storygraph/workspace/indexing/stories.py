"""Adding, correcting and removing stories, at a cost that depends on them alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from storygraph.model.arrays import offsets, pieces
from storygraph.model.sets import difference
from storygraph.model.story import Story
from storygraph.store.layout import events, stories, words
from storygraph.store.snapshot import Snapshot
from storygraph.text.copies import fingerprint
from storygraph.text.languages import language
from storygraph.text.recognising import DEFAULT
from storygraph.text.tokens import Tokeniser
from storygraph.threads import LARGE_BATCH, second_thread
from storygraph.workspace import stages
from storygraph.workspace.indexing import copies, postings, vocabulary

DROPPED_AT_ONCE = 8000


def put_stories(snapshot: Snapshot, batch: Sequence[Story]) -> np.ndarray:
    """Add stories with distinct ids, replacing any with the same id, and return their numbers.

    Each must have its `language` and `ingest`. One that is new, or whose words or time have changed, is then pending.
    """
    keys = stories.id_keys([story.id for story in batch])
    numbers = snapshot[stories.BY_ID].lookup(keys)
    is_new = numbers < 0
    numbers[is_new] = snapshot.claim("story", np.count_nonzero(is_new))
    snapshot[stories.BY_ID].add(keys[is_new], numbers[is_new])
    snapshot[stories.KEY][numbers] = keys
    snapshot.tally(stories=np.count_nonzero(is_new))
    _enqueue(snapshot, numbers[is_new])
    for name in sorted({story.language or "" for story in batch}):
        chosen = [at for at, story in enumerate(batch) if story.language == name]
        _put(snapshot, numbers[chosen], [batch[at] for at in chosen], name)
    return numbers


def drop_stories(snapshot: Snapshot, numbers: np.ndarray) -> None:
    """Take stories out, leaving nothing of their texts."""
    for some in pieces(numbers, DROPPED_AT_ONCE):
        _withdraw(snapshot, some)
        former = _unindex(snapshot, some)
        snapshot[stories.BY_ID].discard(snapshot[stories.KEY][some], some)
        for table in (stories.RECORD, stories.ID, stories.OUTLET, stories.URL, stories.LANGUAGE, words.TOKENS):
            snapshot[table].erase(some)
        for column in (stories.INGEST, stories.TIME, stories.FINGERPRINT, words.LENGTH, events.FORMER_EVENT):
            snapshot[column][some] = column.empty
        copies.settle_copies(snapshot, former)
    set_pending(snapshot, difference(pending(snapshot), numbers))
    snapshot.tally(stories=-len(numbers))
    snapshot.erases = True
    if snapshot.is_analysed and not snapshot.header.totals.stories:
        stages.reset(snapshot)


def pending(snapshot: Snapshot) -> np.ndarray:
    return snapshot[stories.PENDING].one(0)


def set_pending(snapshot: Snapshot, numbers: np.ndarray) -> None:
    snapshot[stories.PENDING].put([0], [len(numbers)], numbers)
    snapshot.tally(pending=len(numbers) - snapshot.header.totals.pending)


def _enqueue(snapshot: Snapshot, numbers: np.ndarray) -> None:
    set_pending(snapshot, np.append(pending(snapshot), numbers))


def _put(snapshot: Snapshot, numbers: np.ndarray, batch: list[Story], language_name: str) -> None:
    tokenise = Tokeniser(language(language_name))
    lengths, local_tokens = tokenise(batch)
    forms = vocabulary.number_forms(snapshot, tokenise.forms, tokenise.language)
    tokens, term_keys = forms[local_tokens], snapshot[words.TERM_KEY][snapshot[words.FORM_TERM][forms]]
    times = np.array([story.published.timestamp() if story.published else np.nan for story in batch])
    with second_thread(len(batch) >= LARGE_BATCH) as aside:
        fingerprinting = aside(fingerprint, batch, lengths, local_tokens, term_keys)
        vocabulary.count_uses(snapshot, tokens, 1)
        former = _make_way(snapshot, numbers, times, lengths, tokens)
        aside(postings.post, snapshot, numbers, lengths, tokens)
        _put_fields(snapshot, numbers, batch, times)
        snapshot[words.TOKENS].put(numbers, lengths, tokens)
        snapshot[words.LENGTH][numbers] = lengths
        aside(snapshot.pages.flush)
        snapshot[stories.FINGERPRINT][numbers] = prints = fingerprinting.result()
        snapshot[stories.BY_BAND].add(copies.band_keys(prints), numbers.repeat(prints.shape[1]))
        copies.settle_copies(snapshot, copies.Traces(prints, times), former)
    _count_languages(snapshot, [language_name] * len(batch), 1)


def _put_fields(snapshot: Snapshot, numbers: np.ndarray, batch: list[Story], times: np.ndarray) -> None:
    snapshot[stories.RECORD].put(dict(zip(numbers.tolist(), map(stories.as_row, batch))))
    snapshot[stories.ID].put(numbers, [story.id for story in batch])
    snapshot[stories.OUTLET].put(numbers, [story.source or "" for story in batch])
    snapshot[stories.URL].put(numbers, [story.url or "" for story in batch])
    snapshot[stories.LANGUAGE].put(numbers, [story.language or "" for story in batch])
    snapshot[stories.TIME][numbers] = times
    snapshot[stories.DAY_ONLY][numbers] = [story.day_only for story in batch]
    snapshot[stories.INGEST][numbers] = [story.ingest for story in batch]
    snapshot[stories.BY_DAY].add(stories.day_keys(times), numbers)


def _make_way(
    snapshot: Snapshot, numbers: np.ndarray, times: np.ndarray, lengths: np.ndarray, tokens: np.ndarray
) -> copies.Traces:
    """Unindex those that are stored already. One whose time or tokens will now differ loses its analysis too."""
    if not len(known := np.flatnonzero(snapshot[stories.INGEST][numbers])):
        return copies.Traces.of(snapshot, numbers[:0])
    ends = offsets(lengths)
    reworded = [
        not np.array_equal(snapshot[words.TOKENS].one(numbers[at]), tokens[ends[at] : ends[at + 1]]) for at in known
    ]
    moved = ~np.isclose(snapshot[stories.TIME][numbers[known]], times[known], 0, 0, equal_nan=True)
    _withdraw(snapshot, numbers[known[moved | reworded]])
    return _unindex(snapshot, numbers[known])


def _unindex(snapshot: Snapshot, numbers: np.ndarray) -> copies.Traces:
    """Take stories out of every index but that of ids."""
    prints, (lengths, tokens) = snapshot[stories.FINGERPRINT][numbers], snapshot[words.TOKENS].get(numbers)
    snapshot[stories.BY_DAY].discard(stories.day_keys(snapshot[stories.TIME][numbers]), numbers)
    snapshot[stories.BY_BAND].discard(copies.band_keys(prints), numbers.repeat(prints.shape[1]))
    postings.unpost(snapshot, numbers, lengths, tokens)
    vocabulary.count_uses(snapshot, tokens, -1)
    _count_languages(snapshot, snapshot[stories.LANGUAGE].get(numbers), -1)
    copies.release(snapshot, numbers)
    return copies.Traces.of(snapshot, numbers)


def _withdraw(snapshot: Snapshot, numbers: np.ndarray) -> None:
    """Undo the analysis of those that have one, so that they are pending again."""
    if len(analysed := numbers[snapshot[events.EVENT][numbers] > 0]):
        stages.forget(snapshot, analysed)
        _enqueue(snapshot, analysed)


def _count_languages(snapshot: Snapshot, languages: list[str], change: int) -> None:
    """The note "languages" has the stories in each, most first. The header names the commonest."""
    counts = Counter(snapshot.notes.get("languages", {}))
    for name, count in Counter(languages).items():
        counts[name] += change * count
    names = sorted(+counts, key=lambda name: (-counts[name], name))
    snapshot.notes["languages"] = {name: counts[name] for name in names}
    snapshot.header = replace(snapshot.header, language=names[0] if names else DEFAULT)
