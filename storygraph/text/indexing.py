"""Building a Corpus: stories come and go in any order, and the result depends only on which stories remain."""

from collections.abc import Iterable, Sequence

import numpy as np

from storygraph.model.arrays import hashes, offsets, spans
from storygraph.model.corpus import MARKS, Corpus, Shape
from storygraph.model.story import Story
from storygraph.text.copies import BANDS, find_copies, fingerprint
from storygraph.text.languages import Language
from storygraph.text.tokens import MARK_FORMS, Tokeniser, shapes, term_keys

_PER_STORY = ("keys", "times", "day_only", "ingests", "fingerprints")
_BLOCK = 20_000  # stories whose tokens are moved at a time, to bound memory


def empty_corpus() -> Corpus:
    none = np.empty(0, np.int32)
    return Corpus(
        ids=[],
        keys=none.astype(np.uint64),
        times=none.astype(np.float64),
        day_only=none.astype(bool),
        ingests=none,
        outlets=[],
        copy_of=none,
        fingerprints=np.empty((0, BANDS), np.uint32),
        starts=np.zeros(1, np.int64),
        tokens=none,
        forms=list(MARK_FORMS),
        form_terms=np.full(MARKS, -1, np.int32),
        form_shapes=shapes(MARK_FORMS),
        term_keys=none.astype(np.uint64),
        words=[],
        is_word=none.astype(bool),
    )


class Indexer:
    """Collects changes to a corpus, holding tokens but no texts."""

    def __init__(self, corpus: Corpus, language: Language) -> None:
        self._before = corpus
        self._tokenise = Tokeniser(language, corpus.forms)
        self._form_keys = np.append(corpus.term_keys, np.uint64(0))[corpus.form_terms]
        self._form_shapes = corpus.form_shapes
        self._rows = dict(corpus.row_of)
        self._outlets = list(corpus.outlets)
        self._parts = {name: [getattr(corpus, name)] for name in (*_PER_STORY, "tokens")}
        self._parts["lengths"] = [np.diff(corpus.starts)]

    def put(self, stories: Sequence[Story]) -> None:
        """Add stories, replacing any with the same id."""
        lengths, tokens = self._tokenise(stories)
        new_forms = self._tokenise.forms_from(len(self._form_keys))
        self._form_keys = np.append(self._form_keys, term_keys(new_forms, self._tokenise.language))
        self._form_shapes = np.append(self._form_shapes, shapes(new_forms))
        times = [story.published.timestamp() if story.published else np.nan for story in stories]
        columns = {
            "keys": hashes(f"{s.id}\0{time}\0{s.title}\0{s.text}" for s, time in zip(stories, times)),
            "times": np.array(times, np.float64),
            "day_only": np.array([story.day_only for story in stories], bool),
            "ingests": np.array([story.ingest for story in stories], np.int32),
            "fingerprints": fingerprint(stories, lengths, tokens, self._form_keys),
            "tokens": tokens,
            "lengths": lengths,
        }
        for name, column in columns.items():
            self._parts[name].append(column)
        self._rows.update((story.id, row) for row, story in enumerate(stories, len(self._outlets)))
        self._outlets += [story.source or "" for story in stories]

    def drop(self, ids: Iterable[str]) -> None:
        for story_id in ids:
            del self._rows[story_id]

    def finish(self) -> Corpus:
        columns = {name: np.concatenate(self._parts.pop(name)) for name in list(self._parts)}
        rows = np.array([self._rows[story_id] for story_id in sorted(self._rows)], np.int64)
        rows = rows[np.argsort(columns["times"][rows], kind="stable")]  # NaN sorts last
        id_of = {row: story_id for story_id, row in self._rows.items()}
        lengths, starts = columns["lengths"][rows], offsets(columns["lengths"])[rows]
        blocks = [slice(at, at + _BLOCK) for at in range(0, len(rows) + 1, _BLOCK)]
        pieces = [columns["tokens"][spans(starts[block], lengths[block])] for block in blocks]
        del columns["tokens"]
        used, uses = _renumber(pieces, len(self._form_keys))
        spellings, form_shapes = self._tokenise.forms_from(0), self._form_shapes[used]
        forms = [spellings[form] for form in used.tolist()]
        form_terms, keys = _number_terms(self._form_keys[used])
        shown = _commonest_forms(form_terms, form_shapes, uses)
        corpus = Corpus(
            ids=[id_of[row] for row in rows.tolist()],
            outlets=[self._outlets[row] for row in rows.tolist()],
            copy_of=np.empty(0, np.int32),
            starts=offsets(lengths),
            tokens=np.concatenate(pieces),
            forms=forms,
            form_terms=form_terms,
            term_keys=keys,
            form_shapes=form_shapes,
            words=[forms[form] for form in shown.tolist()],
            is_word=form_shapes[shown] != Shape.NUMBER,
            **{name: columns[name][rows] for name in _PER_STORY},
        )
        unchanged = np.argmin(np.append(rows == np.arange(len(rows)), False))
        corpus.copy_of = find_copies(corpus, self._before.copy_of[:unchanged])
        return corpus


def _renumber(pieces: list[np.ndarray], forms: int) -> tuple[np.ndarray, np.ndarray]:
    """Number the forms in use by first appearance, in place. Returns their old numbers, and how often each is used."""
    uses, order = (np.arange(forms) < MARKS).astype(np.int64), [np.arange(MARKS)]
    for piece in pieces:
        first = np.full(forms, len(piece))
        np.minimum.at(first, piece, np.arange(len(piece)))
        order.append(piece[np.sort(first[(first < len(piece)) & (uses == 0)])])
        uses += np.bincount(piece, minlength=forms)
    old, new = np.concatenate(order), np.empty(forms, np.int32)
    new[old] = np.arange(len(old))
    for piece in pieces:
        piece[:] = new[piece]
    return old, uses[old]


def _number_terms(form_keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The term of each form, and the key of each term."""
    keys, first, inverse = np.unique(form_keys[MARKS:], return_index=True, return_inverse=True)
    order = np.argsort(first)
    return np.append(np.full(MARKS, -1), np.argsort(order)[inverse]).astype(np.int32), keys[order]


def _commonest_forms(form_terms: np.ndarray, form_shapes: np.ndarray, uses: np.ndarray) -> np.ndarray:
    # Headlines capitalise ordinary words, so a lower-case spelling wins unless it is much rarer.
    votes = uses * np.select([form_shapes == Shape.LOWER_CASE, form_shapes == Shape.CAPITALISED], [4, 2], 1)
    order = np.argsort((form_terms.astype(np.int64) << 40) - votes, kind="stable")[MARKS:]
    return order[np.diff(form_terms[order], prepend=-1) > 0]
